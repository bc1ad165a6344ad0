package analyze

// A witness is a request or a connection that shows a finding. This file writes one
// as a test file would, so that users can paste it into their own tests.

import (
	"maps"
	"net/http"
	"strconv"

	"github.com/routekit/routekit/match"
)

// A Request is a witness. Its JSON is the request of a test file.
type Request struct {
	URL     string            `json:"url"`
	Method  string            `json:"method,omitempty"` // empty for GET
	Headers map[string]string `json:"headers,omitempty"`
	Source  string            `json:"source,omitempty"` // the client's address, where it matters
	SNI     string            `json:"sni,omitempty"`    // empty for the URL's host
	Port    int               `json:"port,omitempty"`   // the listener's; 0 for the URL's
	Gateway string            `json:"gateway"`          // "namespace/name"
	Via     string            `json:"via,omitempty"`    // the backend that the outcomes follow; empty for the heaviest
}

// A Connection is a witness. Its JSON is the connection of a test file.
type Connection struct {
	Protocol    string `json:"protocol"` // TCP, UDP or TLS
	Port        int    `json:"port"`
	Source      string `json:"source,omitempty"`
	Destination string `json:"destination,omitempty"`
	SNI         string `json:"sni,omitempty"`
	Gateway     string `json:"gateway"` // "namespace/name"
}

func newRequest(gateway string, port int, req *match.Request, via string) *Request {
	r := &Request{URL: requestURL(req), Headers: headerMap(req), Source: req.RemoteAddr, Gateway: gateway, Via: via}
	if req.Method != http.MethodGet {
		r.Method = req.Method
	}
	if req.SNI != match.NormalizeHost(req.Host) {
		r.SNI = req.SNI
	}
	if req.Host != authority(req.Scheme, match.NormalizeHost(req.Host), port) {
		r.Port = port
	}
	return r
}

func newConnection(gateway string, port int, conn *match.Conn) *Connection {
	c := &Connection{Protocol: conn.Protocol, Port: port, SNI: conn.SNI, Gateway: gateway}
	if conn.Source.IsValid() {
		c.Source = conn.Source.String()
	}
	if conn.Destination.IsValid() {
		c.Destination = conn.Destination.String()
	}
	return c
}

// requestOn returns p as a client would send it to a port.
func requestOn(port int, host string, p assignment) match.Request {
	s, _ := p.get(scheme)
	return p.request(authority(s, host, port))
}

func authority(scheme, host string, port int) string {
	if port == defaultPort(scheme) {
		return host
	}
	return host + ":" + strconv.Itoa(port)
}

func defaultPort(scheme string) int {
	switch scheme {
	case "http":
		return 80
	case "https":
		return 443
	}
	return 0
}

func requestURL(req *match.Request) string {
	u := req.Scheme + "://" + req.Host + req.Path
	if req.Query != "" {
		u += "?" + req.Query
	}
	return u
}

// headerMap and setHeader are for the requests of assignments, which have one line a name.

func headerMap(req *match.Request) map[string]string {
	headers := maps.Collect(req.Header.All())
	if headers[protoHeader.name] == req.Scheme { // the gateway sets that
		delete(headers, protoHeader.name)
	}
	if len(headers) == 0 {
		return nil
	}
	return headers
}

func setHeader(req *match.Request, name, value string) {
	h := maps.Clone(req.Header.(match.HTTPHeader))
	h[name], req.Header = []string{value}, h
}
