package xbackend

import (
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
)

// A Protocol is what an XBackend speaks. Five of them fix the version of HTTP. With
// HTTP, MCP, TCP or none, the version follows from the route and the request.
type Protocol string

// OnlyHTTP1 reports whether every request must go over HTTP/1.1.
func (p Protocol) OnlyHTTP1() bool { return p == "HTTP11" || p == "WSS" }

// OnlyHTTP2 reports whether every request must go over HTTP/2.
func (p Protocol) OnlyHTTP2() bool { return p == "HTTP2" || p == "H2C" || p == "GRPC" }

// alpn returns the name that a TLS handshake must offer, or "".
func (p Protocol) alpn() string {
	switch {
	case p.OnlyHTTP1():
		return "http/1.1"
	case p.OnlyHTTP2():
		return "h2"
	}
	return ""
}

func (p Protocol) check(hasTLS bool) *status.Fault {
	switch p {
	case "", "HTTP", "HTTP11", "GRPC", "MCP", "TCP":
	case "HTTP2", "WSS":
		if !hasTLS {
			return status.Faultf(status.Invalid, "protocol %s needs TLS", p)
		}
	case "H2C":
		if hasTLS {
			return status.Faultf(status.Invalid, "protocol H2C cannot have TLS: use HTTP2")
		}
	default:
		return status.Faultf(status.Invalid, "protocol %q is not supported", p)
	}
	return nil
}

// CheckRoute checks that d can carry the traffic of one kind of route.
func (d *Destination) CheckRoute(kind string) *status.Fault {
	switch {
	case kind == spec.UDPRoute && (d.Protocol != "" || d.TLS != nil):
		return status.Faultf(status.UnsupportedProtocol, "its protocol or its TLS needs TCP, and cannot carry UDP")
	case kind == spec.GRPCRoute && d.Protocol.OnlyHTTP1():
		return status.Faultf(status.UnsupportedProtocol, "it speaks %s, which cannot carry gRPC", d.Protocol)
	}
	return nil
}
