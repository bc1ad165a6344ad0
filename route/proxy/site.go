package proxy

import (
	"crypto/tls"
	"crypto/x509"
	"net"
	"sync/atomic"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// A role is what a connection depends on for as long as it lives. The rest of a
// table is looked up for each request.
type role struct {
	gateway  api.Key
	protocol string // HTTP, TCP, UDP, or TLS for both TLS and HTTPS

	// How the port's HTTPS listeners check clients.
	clientAuth tls.ClientAuthType
	clientCAs  *x509.CertPool
}

// add takes one of the port's listeners into account.
func (r *role) add(g *route.Gateway, l *route.Listener) {
	r.protocol = l.Protocol
	if l.Protocol != "HTTPS" {
		return
	}
	r.protocol = "TLS"
	config, err := g.TLSConfig(l.Port).GetConfigForClient(&tls.ClientHelloInfo{ServerName: l.Hostname})
	if err == nil {
		r.clientAuth, r.clientCAs = config.ClientAuth, config.ClientCAs
	}
}

func (r role) equal(other role) bool {
	return r.gateway == other.gateway && r.protocol == other.protocol &&
		r.clientAuth == other.clientAuth && r.clientCAs.Equal(other.clientCAs)
}

// A site is a port in one role.
type site struct {
	role
	// current is the Gateway in the latest table that gave the port this role.
	// A retired site keeps it, so its last requests meet the rules they came for.
	current atomic.Pointer[route.Gateway]

	proxy *Proxy
	port  int
	web   *webServer // nil for TCP and UDP

	// tls holds the keys of session tickets, so that tickets outlive a table but
	// are good neither on another port nor under another check of clients.
	tls *tls.Config
}

func (p *Proxy) newSite(c claim, addr net.Addr) *site {
	s := &site{role: c.role, proxy: p, port: c.number}
	s.current.Store(c.from)
	if c.protocol == "HTTP" || c.protocol == "TLS" {
		s.web = p.newWebServer(&handler{p, c.gateway, c.number, s.current.Load}, addr)
	}
	if c.protocol == "TLS" {
		s.tls = &tls.Config{GetConfigForClient: s.tlsConfig}
	}
	return s
}

func (s *site) tlsConfig(hello *tls.ClientHelloInfo) (*tls.Config, error) {
	return s.current.Load().TLSConfig(s.port).GetConfigForClient(hello)
}

// retire drains the site's HTTP connections in the background.
func (s *site) retire() {
	if s.web != nil {
		s.proxy.activity.spawn(func() { s.web.drain(s.proxy.ctx) })
	}
}
