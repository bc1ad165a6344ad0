package filter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/target"
)

// The protocols of an auth server.
const (
	AuthHTTP = "HTTP" // a copy of the request, which 200 allows
	AuthGRPC = "GRPC" // Envoy's ext_authz, version 3
)

// ExternalAuth asks an auth server, through [Exchange.Authorizer], whether a
// request may pass. A denial is relayed to the client. The answer is 403 if
// there is no Authorizer, 503 if that fails, and 413 for a body over its limit.
type ExternalAuth struct {
	// Protocol is [AuthHTTP] or [AuthGRPC], and picks one of HTTP and GRPC.
	Protocol    string            `json:"protocol,omitempty"`
	BackendRef  target.BackendRef `json:"backendRef"`
	GRPC        *GRPCAuth         `json:"grpc,omitempty"`
	HTTP        *HTTPAuth         `json:"http,omitempty"`
	ForwardBody *ForwardBody      `json:"forwardBody,omitempty"`
}

// GRPCAuth holds the settings for an auth server that speaks gRPC.
type GRPCAuth struct {
	// AllowedHeaders are the headers that the server sees. Empty means all.
	AllowedHeaders []string `json:"allowedHeaders,omitempty"`
}

// HTTPAuth holds the settings for an auth server that speaks HTTP.
type HTTPAuth struct {
	// Path goes before the request's path.
	Path string `json:"path,omitempty"`
	// AllowedHeaders are the headers that the server sees besides Authorization.
	AllowedHeaders []string `json:"allowedHeaders,omitempty"`
	// AllowedResponseHeaders go from the server's consent to the backend. The
	// client's own copies never do, even if the server sets none. Empty means
	// none. A header that controls the connection, such as Host, Content-Length
	// or Proxy-Authorization, may not be listed.
	AllowedResponseHeaders []string `json:"allowedResponseHeaders,omitempty"`
}

// ForwardBody sends the request's body to the auth server.
type ForwardBody struct {
	// MaxSize is the size in bytes of the largest body that is accepted.
	// Zero sends no body and sets no limit.
	MaxSize int `json:"maxSize,omitempty"`
}

const maxForwardBody = math.MaxInt32

// Validate reports why a cannot be carried out, if it cannot.
func (a *ExternalAuth) Validate() error {
	if size := a.maxSize(); size < 0 || size > maxForwardBody {
		return fmt.Errorf("forwardBody.maxSize: %d is not between 0 and %d", size, maxForwardBody)
	}
	switch a.Protocol {
	case AuthGRPC:
		return checkNames("grpc.allowedHeaders", a.grpc().AllowedHeaders)
	case AuthHTTP:
		settings := a.http()
		if _, err := cleanPath(settings.Path); err != nil {
			return fmt.Errorf("http.path: %w", err)
		}
		return cmp.Or(
			checkNames("http.allowedHeaders", settings.AllowedHeaders),
			checkNoControlHeader(settings.AllowedResponseHeaders),
			checkNames("http.allowedResponseHeaders", settings.AllowedResponseHeaders),
		)
	}
	return fmt.Errorf("protocol: %q is neither %s nor %s", a.Protocol, AuthHTTP, AuthGRPC)
}

// checkNoControlHeader refuses the headers with which an auth server's reply could
// smuggle a request to the backend. The list is the Gateway API's.
func checkNoControlHeader(names []string) error {
	for _, name := range names {
		if isTransportHeader(name) || containsFold([]string{"HTTP2-Settings", "Proxy-Authenticate", "Proxy-Authorization"}, name) {
			return fmt.Errorf("http.allowedResponseHeaders: %q controls the connection, and may not be copied to the backend", name)
		}
	}
	return nil
}

func (a *ExternalAuth) grpc() GRPCAuth { return valueOf(a.GRPC) }
func (a *ExternalAuth) http() HTTPAuth { return valueOf(a.HTTP) }
func (a *ExternalAuth) maxSize() int   { return valueOf(a.ForwardBody).MaxSize }

func valueOf[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

// Apply implements [Filter].
func (a *ExternalAuth) Apply(ctx context.Context, x *Exchange) error {
	if err := a.Validate(); err != nil {
		return err
	}
	if x.Authorizer == nil {
		x.Answer = &Answer{Status: http.StatusForbidden, Err: errors.New("the request needs external auth, but there is no authorizer")}
		return nil
	}
	req, err := a.request(x.Request)
	if err != nil {
		return err
	}
	if req.Body, x.Answer = a.body(x); x.Answer != nil {
		return nil
	}
	verdict, err := x.Authorizer.Authorize(ctx, req)
	if err == nil {
		err = a.obey(x, verdict)
	}
	if err != nil {
		x.Answer = &Answer{Status: http.StatusServiceUnavailable, Err: fmt.Errorf("auth server %s: %w", a.BackendRef, err)}
	}
	return nil
}

// request returns what the auth server may see of r.
func (a *ExternalAuth) request(r match.Request) (*AuthRequest, error) {
	header := make(http.Header)
	for name, value := range allLines(r.Header) {
		if a.shows(name) {
			header.Add(name, value)
		}
	}
	r.Header = match.HTTPHeader(header)
	if a.Protocol == AuthHTTP {
		prefix, err := cleanPath(a.http().Path)
		if err == nil {
			r.Path, err = joinPath(prefix, r.Path)
		}
		if err != nil {
			return nil, err
		}
	}
	return &AuthRequest{Protocol: a.Protocol, Backend: a.BackendRef, Request: r}, nil
}

func (a *ExternalAuth) shows(name string) bool {
	if a.Protocol == AuthGRPC {
		allowed := a.grpc().AllowedHeaders
		return len(allowed) == 0 || containsFold(allowed, name)
	}
	return strings.EqualFold(name, "Authorization") || containsFold(a.http().AllowedHeaders, name)
}

// body returns the body to forward, or the answer that refuses it.
func (a *ExternalAuth) body(x *Exchange) ([]byte, *Answer) {
	limit := a.maxSize()
	if limit == 0 || x.Peek == nil {
		return nil, nil
	}
	// Peeking would ask a client that awaits 100 Continue for a body in vain.
	declared, _ := x.Request.HeaderValue("Content-Length")
	if size, _ := strconv.Atoi(declared); size > limit {
		return nil, &Answer{Status: http.StatusRequestEntityTooLarge}
	}
	body, err := x.Peek(min(limit, math.MaxInt-1) + 1)
	switch _, overProxysLimit := errors.AsType[*http.MaxBytesError](err); {
	case overProxysLimit:
		return nil, &Answer{Status: http.StatusRequestEntityTooLarge, Err: err}
	case err != nil:
		return nil, &Answer{Status: http.StatusBadRequest, Err: fmt.Errorf("reading the request's body: %w", err)}
	case len(body) > limit:
		return nil, &Answer{Status: http.StatusRequestEntityTooLarge}
	}
	return body, nil
}

// obey carries out v, or reports what is wrong with it.
func (a *ExternalAuth) obey(x *Exchange, v Verdict) (err error) {
	if !v.Allow {
		x.Answer, err = relay(v.Denial)
		return err
	}
	if v.Query != nil {
		x.Request.Query = escapeBreaks(*v.Query, "#")
	}
	edits := a.removeForgeries(x.Request.Header)
	hopByHop := namedByConnection(v.RequestEdits)
	for _, e := range v.RequestEdits {
		if a.passes(e.Name) && !containsFold(hopByHop, e.Name) {
			edits = append(edits, e)
		}
	}
	response := slices.DeleteFunc(slices.Clone(v.ResponseEdits), func(e Edit) bool { return isTransportHeader(e.Name) })
	return cmp.Or(x.EditRequest(edits...), x.EditResponse(response...))
}

// namedByConnection returns the headers that the auth server meant for the gateway alone.
func namedByConnection(edits Edits) (names []string) {
	for _, e := range edits {
		if strings.EqualFold(e.Name, "Connection") {
			for name := range strings.SplitSeq(e.Value, ",") {
				names = append(names, strings.TrimSpace(name))
			}
		}
	}
	return names
}

// removeForgeries drops the client's copies of headers that the backend trusts
// to come from the auth server. CGI and its heirs read X_User as X-User, so
// that spelling goes too.
func (a *ExternalAuth) removeForgeries(h match.Header) Edits {
	if a.Protocol != AuthHTTP {
		return nil
	}
	var edits Edits
	var trusted []string
	for _, name := range a.http().AllowedResponseHeaders {
		edits = append(edits, Edit{Op: Remove, Name: name})
		trusted = append(trusted, strings.ReplaceAll(name, "_", "-"))
	}
	for name := range allLines(h) {
		if containsFold(trusted, strings.ReplaceAll(name, "_", "-")) && edits.lastClear(name) < 0 {
			edits = append(edits, Edit{Op: Remove, Name: name})
		}
	}
	return edits
}

// passes reports whether the auth server may edit a header of the request.
func (a *ExternalAuth) passes(name string) bool {
	if a.Protocol == AuthHTTP {
		return containsFold(a.http().AllowedResponseHeaders, name)
	}
	return !isTransportHeader(name)
}

// relay returns a denial as it may go to the client.
func relay(denial Answer) (*Answer, error) {
	a := &Answer{Status: cmp.Or(denial.Status, http.StatusForbidden), Header: make(http.Header), Err: denial.Err}
	if !isFinalStatus(a.Status) {
		return nil, fmt.Errorf("cannot deny with status %d", a.Status)
	}
	if allowsBody(a.Status) {
		a.Body = denial.Body
	}
	for name, value := range match.HTTPHeader(denial.Header).All() {
		if isTransportHeader(name) {
			continue
		}
		if err := (Edit{Add, name, value}).validate(); err != nil {
			return nil, err
		}
		a.Header.Add(name, value)
	}
	return a, nil
}

// transportHeaders belong to one connection or one message, and are never
// copied to another.
var transportHeaders = []string{
	"Authority", "Connection", "Content-Length", "Expect", "Host", "Keep-Alive",
	"Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade",
}

func isTransportHeader(name string) bool {
	return strings.HasPrefix(name, ":") || containsFold(transportHeaders, name)
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(s string) bool { return strings.EqualFold(s, name) })
}
