package match

import (
	"iter"
	"net/http"
	"net/netip"
	"strings"
)

// Request is an HTTP request as it was received. Matching normalises what it
// reads and never changes the Request.
type Request struct {
	Scheme     string // "http" or "https"
	Method     string
	Host       string // the Host header or :authority, with any port
	Path       string // escaped, without the query
	Query      string // escaped, without the "?"
	SNI        string // the TLS server name, if any
	RemoteAddr string // the client's IP address, with or without a port
	Header     Header // nil for none
}

// Header gives access to a request's header lines, however they are stored.
type Header interface {
	// Line returns the value of the i'th line with the given name, counting
	// from 0. The name is in the form of [http.CanonicalHeaderKey].
	Line(name string, i int) (value string, ok bool)

	// All yields each line's name, in any letter case, and value. Lines with
	// one name come in the order in which they were received.
	All() iter.Seq2[string, string]
}

// HTTPHeader is an [http.Header] as a [Header]. As in net/http, its keys must
// be in canonical form.
type HTTPHeader http.Header

// Line implements [Header].
func (h HTTPHeader) Line(name string, i int) (string, bool) {
	if lines := h[name]; i < len(lines) {
		return lines[i], true
	}
	return "", false
}

// All implements [Header]. The order of names is not specified.
func (h HTTPHeader) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for name, lines := range h {
			for _, line := range lines {
				if !yield(name, line) {
					return
				}
			}
		}
	}
}

// FromHTTP returns a view of r, which shares r's headers.
func FromHTTP(r *http.Request) Request {
	req := Request{Scheme: "http", Method: r.Method, Host: r.Host, Path: r.URL.EscapedPath(), Query: r.URL.RawQuery, RemoteAddr: r.RemoteAddr, Header: HTTPHeader(r.Header)}
	if r.TLS != nil {
		req.Scheme, req.SNI = "https", r.TLS.ServerName
	}
	return req
}

// IsGRPC reports whether the request has gRPC's content type.
func (r *Request) IsGRPC() bool {
	if r.Header == nil {
		return false
	}
	v, _ := r.Header.Line("Content-Type", 0)
	return strings.HasPrefix(v, "application/grpc")
}

// Conn is a connection, or a flow of datagrams.
type Conn struct {
	Protocol    string // "TCP", "UDP" or "TLS"
	Source      netip.Addr
	Destination netip.Addr
	SNI         string // the TLS server name, if any
}

// Func is a compiled [Extension]. It must be safe for concurrent use.
type Func func(Request) bool
