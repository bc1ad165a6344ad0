package main

import (
	"errors"
	"net"
	"net/netip"
	"slices"

	"github.com/pires/go-proxyproto"
)

// trustedPeers are the load balancers that speak the PROXY protocol.
type trustedPeers []netip.Prefix

// wrap returns a listener on which a trusted peer must start with a PROXY
// header, whose addresses then stand for the connection's. From anyone else a
// header is never read, so no client can choose its own address.
func (t trustedPeers) wrap(l net.Listener) net.Listener { return proxyListener{l, t} }

func (t trustedPeers) has(peer net.Addr) bool {
	tcp, ok := peer.(*net.TCPAddr)
	return ok && slices.ContainsFunc(t, func(p netip.Prefix) bool {
		return p.Contains(tcp.AddrPort().Addr().Unmap().WithZone(""))
	})
}

type proxyListener struct {
	net.Listener
	trusted trustedPeers
}

func (l proxyListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil || !l.trusted.has(conn.RemoteAddr()) {
		return conn, err
	}
	// The header is read on first use, so a slow peer does not hold up the others.
	return proxyConn{proxyproto.NewConn(conn, proxyproto.WithPolicy(proxyproto.REQUIRE))}, nil
}

// A proxyConn adds the half-close that TCP routes pass on.
type proxyConn struct{ *proxyproto.Conn }

func (c proxyConn) CloseWrite() error {
	if tcp, ok := c.TCPConn(); ok {
		return tcp.CloseWrite()
	}
	return errors.ErrUnsupported
}
