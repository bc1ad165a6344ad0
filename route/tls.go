package route

import (
	"crypto/tls"
	"fmt"

	"github.com/routekit/routekit/route/api"
)

// A Gateway speaks TLS on two sides. Its listeners say how to clients, and each
// backend's BackendTLSPolicy, or the XBackend itself, says how to that backend.

// TLSConfig returns the server configuration for a port. For each handshake it
// picks the listener by the server name, and with it the certificate and the
// check of the client's. HTTPS listeners offer h2 and http/1.1. The handshake
// fails for a name that no listener on the port terminates TLS for.
func (g *Gateway) TLSConfig(port int) *tls.Config {
	return &tls.Config{
		MinVersion: tls.VersionTLS12,
		GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			l := g.Listener(port, hello.ServerName)
			if l == nil || l.tls == nil || !l.Programmed {
				return nil, fmt.Errorf("route: no certificate on port %d for server name %q", port, hello.ServerName)
			}
			return l.tls, nil
		},
	}
}

// BackendTLS returns the client configuration for a backend, or nil for plain text.
// After an error the backend must not be dialled. An XBackend is never shown the
// Gateway's client certificate, and its protocol may fix NextProtos.
//
// The pointer stays the same for as long as a [Compiler] sees no change to the
// TLS settings or the client certificate, so it can key a connection pool.
// Clone it before changing it.
func (g *Gateway) BackendTLS(b *Backend) (*tls.Config, error) {
	if b.isZero() {
		return nil, errNoSuchBackend
	}
	switch t, own := b.extras.TLS, g.orEmpty().own; {
	case t == nil:
		return nil, nil
	case t.Invalid != nil:
		return nil, t.Invalid
	case t.Own != nil:
		return t.Config(api.Key{}, t.Own.Certificate), nil
	case own == nil:
		return t.Config(api.Key{}, nil), nil
	case own.BadClientCertificate != nil:
		return nil, own.BadClientCertificate
	default:
		return t.Config(own.Key, own.ClientCertificate), nil
	}
}
