package proxy

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"

	"github.com/routekit/routekit/retry"
	"github.com/routekit/routekit/route"
)

// rewrite makes the request for the backend. It runs after ReverseProxy has
// dropped the headers that the client named in Connection and re-encoded an odd
// query, so a client cannot undo a filter and the query keeps its bytes.
func (x *exchange) rewrite(pr *httputil.ProxyRequest) {
	out, d := pr.Out, &x.Decision
	if escapesRouting(out.Header.Get("Upgrade")) || !x.r.ProtoAtLeast(1, 1) {
		dropUpgrade(out.Header)
	}
	if x.body != nil && x.body.started.Load() { // a filter has asked the client for it
		delete(out.Header, "Expect")
	}
	x.header.apply(out.Header)
	d.RequestEdits.Apply(out.Header)
	if agents := out.Header["User-Agent"]; len(agents) > 1 { // net/http would send only the first
		out.Header.Set("User-Agent", strings.Join(agents, ","))
	}
	out.Host = d.Request.Host
	x.trailers, out.Trailer = passingTrailers(out.Trailer, d.RequestEdits), nil
	*out.URL = url.URL{RawQuery: escape(d.Request.Query, endsTarget), ForceQuery: out.URL.ForceQuery}
	setPath(out.URL, d.Request.Path)
}

// RoundTrip sends the request to the mirrors and, by the rule's policies, to the backend.
func (x *exchange) RoundTrip(out *http.Request) (*http.Response, error) {
	p, d := x.proxy, &x.Decision
	x.startMirrors(out)
	if x.Err != nil { // there is no endpoint
		return nil, x.Err
	}
	x.pool = x.poolFor(out, d.Backend, d.TLS)
	aim(out, x.Endpoint, d.TLS)

	t := retry.Transport{
		Base:            (*attempter)(x),
		Policy:          d.Retry,
		Timeouts:        d.Timeouts,
		Start:           x.start,
		Budget:          p.config.State.Budget(d.Backend),
		MaxReplayBytes:  p.config.MaxReplayBytes,
		ResendAnyMethod: p.config.ResendAnyMethod,
		Rand:            p.config.Rand,
	}
	if d.Retry != nil {
		t.Endpoints = func() []string { return p.config.State.Endpoints.Ready(d.Backend.ServicePort()) }
	}
	return t.RoundTrip(out)
}

// An attempter is an exchange as the RoundTripper of its single attempts.
type attempter exchange

func (x *attempter) RoundTrip(out *http.Request) (*http.Response, error) {
	x.Endpoint = out.URL.Host
	x.Attempts++
	if x.trailers != nil && out.Body != nil {
		out = withTrailers(out, x.Request, x.trailers)
	}
	return x.pool.send(out)
}

// poolFor acquires the pool that can carry out to b.
func (x *exchange) poolFor(out *http.Request, b *route.Backend, config *tls.Config) *pool {
	key := poolKey{http2: x.needsHTTP2(out, b)}
	if config != nil {
		key.gateway, key.backend = x.Gateway, b.Ref()
	}
	return x.proxy.pools.acquire(key, config)
}

func (x *exchange) needsHTTP2(out *http.Request, b *route.Backend) bool {
	switch {
	case x.Decision.Rule.Route.Kind == "GRPCRoute":
		return true
	case out.Header["Upgrade"] != nil:
		return false // only HTTP/1.1 can switch protocols
	}
	return b.AppProtocol() == "kubernetes.io/h2c" || x.request.IsGRPC() && !isGRPCWeb(x.r.Header)
}

// aim points a request at an endpoint.
func aim(out *http.Request, endpoint string, config *tls.Config) {
	out.URL.Scheme, out.URL.Host = "http", endpoint
	if config != nil {
		out.URL.Scheme = "https"
	}
}

// escapesRouting reports whether an Upgrade header asks for a protocol in which
// the client could send the backend further requests that no rule has seen.
func escapesRouting(upgrade string) bool {
	for protocol := range strings.SplitSeq(upgrade, ",") {
		name, _, _ := strings.Cut(strings.TrimSpace(protocol), "/")
		switch strings.ToLower(name) {
		case "h2c", "h2", "http", "tls":
			return true
		}
	}
	return false
}

func dropUpgrade(h http.Header) {
	delete(h, "Upgrade")
	delete(h, "Connection")
}

// setPath makes u spell an escaped path as it is. Through Path and RawPath,
// net/url would re-encode all of a path that holds a byte such as "|", and
// turn %2F into a separator on the way.
func setPath(u *url.URL, path string) {
	if !strings.HasPrefix(path, "//") {
		u.Opaque = escape(path, func(c byte) bool { return endsTarget(c) || c == '#' || c == '?' })
		return
	}
	// In Opaque, two slashes would begin a host.
	u.RawPath = escape(path, func(c byte) bool { return endsTarget(c) || c > '~' || strings.IndexByte("\"#<>?\\^`{|}", c) >= 0 })
	u.Path, _ = url.PathUnescape(u.RawPath)
}

// endsTarget reports whether a byte would cut a request line short.
// HTTP/2 lets a space through.
func endsTarget(c byte) bool { return c <= ' ' || c == 0x7f }

// escape percent-encodes the unsafe bytes of s.
func escape(s string, unsafe func(byte) bool) string {
	var escaped []byte
	done := 0
	for i := range len(s) {
		if unsafe(s[i]) {
			escaped = fmt.Appendf(escaped, "%s%%%02X", s[done:i], s[i])
			done = i + 1
		}
	}
	if escaped == nil {
		return s
	}
	return string(escaped) + s[done:]
}
