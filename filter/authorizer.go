package filter

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/target"
)

// An Authorizer carries the question of an [ExternalAuth] to its auth server.
// It must be safe for concurrent use.
type Authorizer interface {
	// Authorize returns the server's verdict. An error means that there is
	// none: the server is down, too slow, or speaks another protocol.
	Authorize(ctx context.Context, req *AuthRequest) (Verdict, error)
}

// An AuthRequest is a question for an auth server.
type AuthRequest struct {
	Protocol string // [AuthHTTP] or [AuthGRPC]
	Backend  target.BackendRef

	// Address, as "host:port", and TLS, nil for plain text, say how to reach
	// Backend. The filter knows neither. The caller fills them in, in an
	// Authorizer that wraps the one that does the talking.
	Address string
	TLS     *tls.Config
	// HTTP2 reports that Backend takes only HTTP/2. The caller fills it in too.
	HTTP2 bool

	// Request has only the headers that the server may see, and for HTTP its
	// path has the configured prefix.
	Request match.Request
	Body    []byte

	// The rest describes the client's connection, for the protocol [AuthGRPC].
	// The caller fills in what it knows, as it does Address.

	Proto     string // as in [http.Request], such as "HTTP/2.0"
	LocalAddr string // the gateway's end, as "ip:port"
	// ClientCertificate must have been verified, since an auth server takes it
	// for the client's identity.
	ClientCertificate *x509.Certificate
}

// A Verdict is an auth server's reply. The zero value denies with 403.
type Verdict struct {
	Allow bool

	// Denial goes to the client unless Allow is set. Its default Status is 403.
	Denial Answer

	// The rest applies if Allow is set. The filter drops the edits that its
	// settings do not allow.
	RequestEdits  Edits
	ResponseEdits Edits
	Query         *string // a new escaped query, or nil to keep the request's
}

// maxDenial bounds the body of a denial, which is held in memory.
const maxDenial = 1 << 20

// An HTTPAuthorizer is the [Authorizer] for the protocol [AuthHTTP]. It never
// follows a redirect: that is a denial, meant for the client.
type HTTPAuthorizer struct {
	// Transport sends requests to [AuthRequest.Address], and is then in charge
	// of TLS. If it is nil, each request opens a connection of its own, with
	// [AuthRequest.TLS].
	Transport http.RoundTripper
	// Timeout limits each call. The default is 5 seconds.
	Timeout time.Duration
}

// Authorize implements [Authorizer].
func (a HTTPAuthorizer) Authorize(ctx context.Context, req *AuthRequest) (Verdict, error) {
	if req.Protocol != AuthHTTP {
		return Verdict{}, fmt.Errorf("no authorizer for protocol %q", req.Protocol)
	}
	transport := a.Transport
	if transport == nil {
		if req.Address == "" {
			return Verdict{}, errors.New("its address is not known")
		}
		transport = &http.Transport{TLSClientConfig: req.TLS.Clone(), ForceAttemptHTTP2: true, DisableKeepAlives: true, DisableCompression: true}
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(a.Timeout, 5*time.Second))
	defer cancel()
	out, err := req.toHTTP(ctx)
	if err != nil {
		return Verdict{}, err
	}
	resp, err := transport.RoundTrip(out)
	if err != nil {
		return Verdict{}, err
	}
	defer resp.Body.Close()
	return readVerdict(resp)
}

func (req *AuthRequest) toHTTP(ctx context.Context) (*http.Request, error) {
	r := &req.Request
	u := &url.URL{Scheme: "http", Host: cmp.Or(req.Address, req.Backend.Name), RawPath: escapePath(r.Path), RawQuery: escapeBreaks(r.Query, "")}
	if req.TLS != nil {
		u.Scheme = "https"
	}
	var err error
	if u.Path, err = url.PathUnescape(u.RawPath); err != nil {
		return nil, err
	}
	out, err := http.NewRequestWithContext(ctx, r.Method, "", bytes.NewReader(req.Body))
	if err != nil {
		return nil, err
	}
	out.URL, out.Host = u, r.Host
	for name, value := range allLines(r.Header) {
		if !isTransportHeader(name) {
			out.Header.Add(name, value)
		}
	}
	if out.Header["User-Agent"] == nil {
		out.Header["User-Agent"] = []string{""} // or net/http sends its own
	}
	// Gateway API always wants a Content-Length. For an empty body net/http
	// writes one with three methods only, and ignores the canonical key.
	if len(req.Body) == 0 && r.Method != http.MethodPost && r.Method != http.MethodPut && r.Method != http.MethodPatch {
		out.Header["content-length"] = []string{"0"}
	}
	return out, nil
}

func readVerdict(resp *http.Response) (Verdict, error) {
	if !isFinalStatus(resp.StatusCode) {
		return Verdict{}, fmt.Errorf("it replied with status %d", resp.StatusCode)
	}
	// The body of a consent is read too, so that the connection can be used again.
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxDenial+1))
	if err != nil {
		return Verdict{}, fmt.Errorf("reading its reply: %w", err)
	}
	for _, line := range resp.Header["Connection"] {
		for name := range strings.SplitSeq(line, ",") {
			resp.Header.Del(strings.TrimSpace(name))
		}
	}
	if resp.StatusCode != http.StatusOK {
		if len(body) > maxDenial {
			return Verdict{}, fmt.Errorf("its denial is longer than %d bytes", maxDenial)
		}
		return Verdict{Denial: Answer{Status: resp.StatusCode, Header: resp.Header, Body: string(body)}}, nil
	}
	v := Verdict{Allow: true}
	for _, name := range slices.Sorted(maps.Keys(resp.Header)) {
		op := Set
		for _, value := range resp.Header[name] {
			v.RequestEdits = append(v.RequestEdits, Edit{op, name, value})
			op = Add
		}
	}
	return v, nil
}
