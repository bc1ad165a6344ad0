package conformance

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/routekit/routekit/conformance/internal/rawurl"
	"github.com/routekit/routekit/match"
)

// A Query is one question to a [Driver]. Exactly one field is set, apart from
// Sample. Its JSON is a line of the driver protocol.
type Query struct {
	Load       *Load       `json:"load,omitempty"`
	Request    *Request    `json:"request,omitempty"`
	Connection *Connection `json:"connection,omitempty"`
	Object     string      `json:"object,omitempty"` // asks for the status of Kind/namespace/name
	DNS        string      `json:"dns,omitempty"`    // asks for the records of a hostname

	// Sample may go with a Request or a Connection, but only to a driver whose
	// reply to the same query had Observed set.
	Sample *Sample `json:"sample,omitempty"`
}

// String describes q in one line.
func (q Query) String() string {
	switch {
	case q.Load != nil:
		return "load"
	case q.Request != nil:
		return cmp.Or(q.Request.Method, http.MethodGet) + " " + q.Request.URL
	case q.Connection != nil:
		return fmt.Sprintf("%s connection to port %d", q.Connection.Protocol, q.Connection.Port)
	case q.Object != "":
		return "status of " + q.Object
	}
	return "records of " + q.DNS
}

// kinds counts the fields that are set.
func (q Query) kinds() (n int) {
	for _, set := range []bool{q.Load != nil, q.Request != nil, q.Connection != nil, q.Object != "", q.DNS != ""} {
		if set {
			n++
		}
	}
	return n
}

// A Request asks what a gateway does with an HTTP or gRPC request.
type Request struct {
	URL     string  `json:"url"`
	Method  string  `json:"method,omitempty"` // GET by default
	Headers Headers `json:"headers,omitempty"`
	Source  string  `json:"source,omitempty"`  // the client's IP address
	SNI     string  `json:"sni,omitempty"`     // on https, the URL's host by default
	Port    int     `json:"port,omitempty"`    // the listener's; by default the URL's, else the scheme's
	Gateway string  `json:"gateway,omitempty"` // namespace/name; optional when there is only one
	Via     string  `json:"via,omitempty"`     // the backend, namespace/name:port, whose view is reported
}

// Parse returns r as a gateway receives it, and the port that it arrives on.
// The URL's host, path and query are kept as typed, even where net/url would
// refuse them. As with curl, a Host header replaces the URL's host but not the SNI.
func (r *Request) Parse() (req match.Request, port int, err error) {
	u, err := rawurl.Split(r.URL)
	if err != nil {
		return req, 0, err
	}
	req = match.Request{
		Scheme: u.Scheme, Host: u.Host, Path: cmp.Or(u.Path, "/"), Query: u.Query,
		Method: cmp.Or(r.Method, http.MethodGet), SNI: r.SNI, RemoteAddr: r.Source,
	}
	switch u.Scheme {
	case "http":
		port = cmp.Or(r.Port, u.Port, 80)
	case "https":
		port = cmp.Or(r.Port, u.Port, 443)
		req.SNI = cmp.Or(r.SNI, u.Hostname)
	default:
		return req, 0, fmt.Errorf("url %q: the scheme must be http or https", r.URL)
	}
	if u.Host == "" {
		return req, 0, fmt.Errorf("url %q has no host", r.URL)
	}
	if !httpguts.ValidHeaderFieldName(req.Method) { // both are tokens
		return req, 0, fmt.Errorf("method %q is not an HTTP token", req.Method)
	}
	header, err := r.Headers.canonical()
	if host := header["Host"]; len(host) > 0 {
		req.Host = host[0]
		delete(header, "Host")
	}
	req.Header = match.HTTPHeader(header)
	_, badSource := parseAddr("source", r.Source)
	return req, port, cmp.Or(err, badSource, checkPort(port), checkGateway(r.Gateway))
}

// Headers holds the lines of each request header. In JSON, a header with one
// line is a string and any other is a list.
type Headers map[string][]string

// MarshalJSON implements [json.Marshaler].
func (h Headers) MarshalJSON() ([]byte, error) {
	short := make(map[string]any, len(h))
	for name, lines := range h {
		short[name] = lines
		if len(lines) == 1 {
			short[name] = lines[0]
		}
	}
	return json.Marshal(short)
}

// UnmarshalJSON implements [json.Unmarshaler]. As in a test file, a number or a
// truth value stands for its text.
func (h *Headers) UnmarshalJSON(data []byte) error {
	var raw map[string]json.RawMessage
	if json.Unmarshal(data, &raw) != nil {
		return errors.New("headers must be an object")
	}
	*h = make(Headers, len(raw))
	for name, value := range raw {
		var lines []scalar
		if json.Unmarshal(value, &lines) != nil {
			lines = make([]scalar, 1)
			if json.Unmarshal(value, &lines[0]) != nil {
				return fmt.Errorf("header %q must be a string or a list of strings", name)
			}
		}
		for _, line := range lines {
			(*h)[name] = append((*h)[name], string(line))
		}
	}
	return nil
}

// canonical returns h as net/http would have read it from the wire.
func (h Headers) canonical() (http.Header, error) {
	header := make(http.Header, len(h))
	for _, name := range slices.Sorted(maps.Keys(h)) {
		if !httpguts.ValidHeaderFieldName(name) {
			return nil, fmt.Errorf("header name %q is not an HTTP token", name)
		}
		for _, line := range h[name] {
			if !httpguts.ValidHeaderFieldValue(line) {
				return nil, fmt.Errorf("header %s: %q holds a control character", name, line)
			}
			header.Add(name, strings.Trim(line, " \t"))
		}
	}
	return header, nil
}

// A Connection asks what a gateway does with a TCP or TLS connection, or with
// a flow of UDP datagrams.
type Connection struct {
	Protocol    string `json:"protocol"` // TCP, UDP or TLS
	Port        int    `json:"port"`
	Source      string `json:"source,omitempty"`      // an IP address
	Destination string `json:"destination,omitempty"` // an IP address
	SNI         string `json:"sni,omitempty"`
	Gateway     string `json:"gateway,omitempty"` // namespace/name; optional when there is only one
}

// Parse returns c as a gateway sees it.
func (c *Connection) Parse() (match.Conn, error) {
	if !slices.Contains([]string{"TCP", "UDP", "TLS"}, c.Protocol) {
		return match.Conn{}, fmt.Errorf("protocol %q is not TCP, UDP or TLS", c.Protocol)
	}
	source, badSource := parseAddr("source", c.Source)
	destination, badDestination := parseAddr("destination", c.Destination)
	conn := match.Conn{Protocol: c.Protocol, Source: source, Destination: destination, SNI: c.SNI}
	return conn, cmp.Or(checkPort(c.Port), badSource, badDestination, checkGateway(c.Gateway))
}

// parseAddr reads an optional IP address, with or without a port.
func parseAddr(field, s string) (netip.Addr, error) {
	if withPort, err := netip.ParseAddrPort(s); err == nil {
		return withPort.Addr(), nil
	}
	addr, err := netip.ParseAddr(s)
	if err != nil && s != "" {
		return addr, fmt.Errorf("%s %q is not an IP address", field, s)
	}
	return addr, nil
}

func checkPort(port int) error {
	if port < 1 || port > 65535 {
		return fmt.Errorf("port must be between 1 and 65535, not %d", port)
	}
	return nil
}

func checkGateway(name string) error {
	if parts := strings.Split(name, "/"); name != "" && (len(parts) != 2 || slices.Contains(parts, "")) {
		return fmt.Errorf("gateway %q is not namespace/name", name)
	}
	return nil
}
