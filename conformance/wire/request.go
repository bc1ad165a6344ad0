package wire

// A request's probe is written by hand in HTTP/1.1, because net/http would
// respell the odd targets that tests are about. A gRPC call needs HTTP/2, and
// goes through net/http.

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/routekit/routekit/conformance"
	"github.com/routekit/routekit/match"
)

const (
	// mirrorSilence is how long no copy must arrive for the last to have come.
	mirrorSilence = 500 * time.Millisecond

	maxBodyBytes = 1 << 20 // of a response, or of what a Content-Length asks us to send
)

// A request is what each probe of a trial sends.
type request struct {
	match.Request
	header http.Header
}

func (p *Prober) request(ctx context.Context, t *trial, query *conformance.Request) (reply conformance.Reply, err error) {
	parsed, port, err := query.Parse()
	if err != nil {
		return reply, err
	}
	r := &request{parsed, http.Header{}}
	for name, value := range parsed.Header.All() {
		r.header.Add(name, value)
	}
	if strings.ContainsFunc(r.Host+r.target(), func(c rune) bool { return c <= ' ' || c == 0x7f }) {
		return conformance.Reply{Unsupported: "a request line cannot hold a space or a control character"}, nil
	}
	if t.address, err = p.locate(ctx, query.Gateway, "tcp", port); err != nil {
		return reply, err
	}
	results, err := t.run(ctx, func() client {
		if isGRPC(r.header.Get("Content-Type")) {
			return newGRPCClient(t, r)
		}
		return &http1Client{trial: t, request: r}
	})
	if err != nil {
		return reply, err
	}
	if t.sample.Mirrors {
		t.settle(ctx, mirrorSilence, nil)
	}
	o := outcomeOf(results)
	if err := t.addMessages(o, r, results, query.Via); err != nil {
		return reply, err
	}
	return t.reply(results, o), nil
}

func (r *request) target() string {
	if r.Query == "" {
		return r.Path
	}
	return r.Path + "?" + r.Query
}

// tlsConfig returns nil for plain HTTP.
func (r *request) tlsConfig(t *trial, protocol string) *tls.Config {
	if r.Scheme != "https" {
		return nil
	}
	return t.tlsConfig(r.SNI, protocol, requestMark)
}

// http1 returns the bytes of one probe, with whatever body its headers announce.
func (r *request) http1(probe string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s %s HTTP/1.1\r\nHost: %s\r\n%s: %s\r\n", r.Method, r.target(), r.Host, probeHeader, probe)
	_ = r.header.Write(&b)
	b.WriteString("\r\n")
	if r.header.Get("Transfer-Encoding") != "" {
		b.WriteString("0\r\n\r\n")
	} else if length, err := strconv.Atoi(r.header.Get("Content-Length")); err == nil {
		b.WriteString(strings.Repeat("x", min(max(length, 0), maxBodyBytes)))
	}
	return b.String()
}

// An http1Client keeps its connection for as long as the gateway does.
type http1Client struct {
	trial   *trial
	request *request
	conn    net.Conn
	reader  *bufio.Reader
}

func (c *http1Client) send(ctx context.Context, probe string) (r result, err error) {
	if c.conn != nil {
		// A gateway may close a kept connection at any time, which refuses nothing.
		if r, err = c.exchange(probe); !errors.Is(err, errRefused) {
			return r, err
		}
	}
	if c.conn, err = c.trial.connect(ctx, c.request.tlsConfig(c.trial, "http/1.1")); err != nil {
		return r, err
	}
	c.reader = bufio.NewReader(c.conn)
	return c.exchange(probe)
}

func (c *http1Client) exchange(probe string) (result, error) {
	_ = c.conn.SetDeadline(time.Now().Add(timeout))
	_, _ = io.WriteString(c.conn, c.request.http1(probe)) // the gateway may have answered early
	for {
		resp, err := http.ReadResponse(c.reader, &http.Request{Method: c.request.Method})
		if err != nil {
			c.close()
			return result{}, refusal(err)
		}
		if resp.StatusCode < http.StatusOK {
			continue
		}
		r, err := resultOf(resp)
		if resp.Close || err != nil {
			c.close()
		}
		return r, err
	}
}

func (c *http1Client) close() {
	if c.conn != nil {
		c.conn.Close()
		c.conn = nil
	}
}

// A grpcClient makes unary calls with an empty message.
type grpcClient struct {
	trial     *trial
	request   *request
	transport *http.Transport
}

func newGRPCClient(t *trial, r *request) *grpcClient {
	c := &grpcClient{t, r, &http.Transport{Protocols: new(http.Protocols), DisableCompression: true}}
	c.transport.Protocols.SetHTTP2(true)
	c.transport.Protocols.SetUnencryptedHTTP2(true)
	return c
}

func (c *grpcClient) send(ctx context.Context, probe string) (result, error) {
	r := c.request
	if c.transport.DialContext == nil {
		dial := func(context.Context, string, string) (net.Conn, error) {
			return c.trial.connect(ctx, r.tlsConfig(c.trial, "h2"))
		}
		c.transport.DialContext, c.transport.DialTLSContext = dial, dial
	}
	call, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	out, err := http.NewRequestWithContext(call, r.Method, r.Scheme+"://gateway", io.NopCloser(strings.NewReader(grpcEmpty)))
	if err != nil {
		return result{}, err
	}
	out.Host, out.Header, out.URL.RawQuery, out.URL.RawPath = r.Host, r.header.Clone(), r.Query, r.Path
	if out.URL.Path, err = url.PathUnescape(r.Path); err != nil {
		return result{}, fmt.Errorf("the path cannot be sent in HTTP/2: %w", err)
	}
	out.Header.Set(probeHeader, probe)
	out.Header.Set("Te", cmp.Or(r.header.Get("Te"), "trailers"))
	out.Header.Set("User-Agent", r.header.Get("User-Agent")) // if empty, none is sent
	resp, err := c.transport.RoundTrip(out)
	if err != nil {
		return result{}, refusal(err)
	}
	return resultOf(resp)
}

func (c *grpcClient) close() { c.transport.CloseIdleConnections() }

func resultOf(resp *http.Response) (result, error) {
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxBodyBytes))
	if err != nil {
		return result{}, fmt.Errorf("the gateway's response broke off: %w", err)
	}
	r := result{backend: resp.Header.Get(backendHeader), status: resp.StatusCode, header: resp.Header, body: string(body)}
	if code, err := strconv.Atoi(cmp.Or(resp.Trailer.Get("Grpc-Status"), resp.Header.Get("Grpc-Status"))); err == nil {
		r.grpcStatus = &code
	}
	switch call := isGRPC(resp.Request.Header.Get("Content-Type")); {
	case r.backend == "" && call && r.grpcStatus == nil:
		r.grpcStatus = new(inferredGRPCStatus(r.status))
	case r.backend == "":
	case r.status != http.StatusOK:
		return r, fmt.Errorf("%s responded with 200, and the client got %d", r.backend, r.status)
	case call && (r.grpcStatus == nil || *r.grpcStatus != 0):
		return r, fmt.Errorf("%s ended the call with grpc-status 0, and the client did not get that", r.backend)
	}
	return r, nil
}

// inferredGRPCStatus is the code that a gRPC client makes of a response without one.
func inferredGRPCStatus(status int) int {
	switch status {
	case http.StatusBadRequest:
		return 13 // INTERNAL
	case http.StatusUnauthorized:
		return 16 // UNAUTHENTICATED
	case http.StatusForbidden:
		return 7 // PERMISSION_DENIED
	case http.StatusNotFound:
		return 12 // UNIMPLEMENTED
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return grpcUnavailable
	}
	return 2 // UNKNOWN
}
