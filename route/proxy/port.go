package proxy

import (
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// A ListenError says why one of a Gateway's ports is not open.
type ListenError struct {
	Gateway api.Key
	Network string // "tcp" or "udp"
	Address string // as from [Config.Addresses]
	Port    int
	Err     error
}

func (e *ListenError) Error() string {
	return fmt.Sprintf("%s: cannot open %s port %d: %v", e.Gateway, e.Network, e.Port, e.Err)
}

func (e *ListenError) Unwrap() error { return e.Err }

// A socket names what a port is bound to.
type socket struct {
	network, host string
	number        int
}

func (s socket) address() string { return net.JoinHostPort(s.host, strconv.Itoa(s.number)) }

// A claim is a Gateway's wish for a socket.
type claim struct {
	socket
	role
	from *route.Gateway
}

func (c claim) fail(err error) error {
	return &ListenError{Gateway: c.gateway, Network: c.network, Address: c.host, Port: c.number, Err: err}
}

// A port is an open socket. What it serves can change without closing it.
type port struct {
	proxy  *Proxy
	socket io.Closer
	addr   net.Addr
	site   atomic.Pointer[site]
	closed chan struct{}
}

// updatePorts closes ports before it opens any, so that an address is free for
// whoever needs it next. The caller holds p.mu.
func (p *Proxy) updatePorts(table *route.Table) error {
	claims := p.claims(table)
	owners := p.owners(claims)
	for socket, port := range p.ports {
		if _, wanted := owners[socket]; !wanted {
			port.close()
			delete(p.ports, socket)
		}
	}
	var errs []error
	for _, c := range claims {
		if owner := owners[c.socket]; owner != c.gateway {
			errs = append(errs, c.fail(fmt.Errorf("%s is taken by %s", c.address(), owner)))
		} else if port := p.ports[c.socket]; port != nil {
			port.assign(c)
		} else if err := p.open(c); err != nil {
			errs = append(errs, c.fail(err))
		}
	}
	return errors.Join(errs...)
}

// claims lists the sockets that the table's Gateways want, oldest Gateway first.
func (p *Proxy) claims(table *route.Table) []claim {
	if p.config.Addresses == nil {
		return nil
	}
	gateways := table.Gateways()
	slices.SortStableFunc(gateways, func(a, b *route.Gateway) int { return origin(a).Compare(origin(b)) })
	var claims []claim
	for _, g := range gateways {
		hosts := slices.Compact(slices.Sorted(slices.Values(p.config.Addresses(g))))
		for _, c := range portClaims(g) {
			for _, c.host = range hosts {
				claims = append(claims, c)
			}
		}
	}
	return claims
}

// origin returns when g was created. Without a timestamp it is the newest.
func origin(g *route.Gateway) time.Time {
	if created := g.Object.Metadata.CreationTimestamp; !created.IsZero() {
		return created
	}
	return time.Unix(1<<40, 0)
}

// portClaims returns a claim without a host for each port that g can serve.
func portClaims(g *route.Gateway) []claim {
	var claims []claim
	positions := make(map[socket]int)
	for _, l := range g.Listeners() {
		if !l.Programmed {
			continue
		}
		s := socket{network: "tcp", number: l.Port}
		if l.Protocol == "UDP" {
			s.network = "udp"
		}
		i, ok := positions[s]
		if !ok {
			i, positions[s] = len(claims), len(claims)
			claims = append(claims, claim{socket: s, role: role{gateway: g.Key}, from: g})
		}
		claims[i].add(g, l)
	}
	return claims
}

// owners gives each socket to the Gateway that has it open, or else to the first.
func (p *Proxy) owners(claims []claim) map[socket]api.Key {
	owners := make(map[socket]api.Key)
	for _, c := range claims {
		_, taken := owners[c.socket]
		if port := p.ports[c.socket]; !taken || port != nil && port.site.Load().gateway == c.gateway {
			owners[c.socket] = c.gateway
		}
	}
	return owners
}

func (p *Proxy) open(c claim) error {
	port := &port{proxy: p, closed: make(chan struct{})}
	var serve func()
	if c.network == "udp" {
		conn, err := p.config.ListenPacket(p.ctx, c.network, c.address())
		if err != nil {
			return err
		}
		port.socket, port.addr, serve = conn, conn.LocalAddr(), newUDPServer(port, conn).serve
	} else {
		l, err := p.config.Listen(p.ctx, c.network, c.address())
		if err != nil {
			return err
		}
		port.socket, port.addr, serve = l, l.Addr(), func() { port.accept(l) }
	}
	port.assign(c)
	p.activity.spawn(serve)
	p.ports[c.socket] = port
	return nil
}

// assign makes the port serve c, and drains what it served before if that differs.
func (pt *port) assign(c claim) {
	old := pt.site.Load()
	if old != nil && old.equal(c.role) {
		old.current.Store(c.from)
		return
	}
	pt.site.Store(pt.proxy.newSite(c, pt.addr))
	if old != nil {
		old.retire()
	}
}

func (pt *port) close() {
	close(pt.closed)
	pt.socket.Close()
	pt.site.Load().retire()
}

func (pt *port) accept(l net.Listener) {
	pt.repeat(func() error {
		conn, err := l.Accept()
		if err == nil {
			pt.proxy.activity.spawn(func() { pt.site.Load().serve(conn) })
		}
		return err
	})
}

// repeat calls next until the port is closed. It pauses after an error, which
// usually means that the process is out of files.
func (pt *port) repeat(next func() error) {
	var pause time.Duration
	for {
		err := next()
		if err == nil {
			pause = 0
			continue
		}
		if errors.Is(err, net.ErrClosed) {
			return
		}
		pause = min(max(2*pause, 5*time.Millisecond), time.Second)
		select {
		case <-pt.closed:
			return
		case <-time.After(pause):
			pt.proxy.config.ErrorLog.Printf("proxy: %s %s: %v", pt.addr.Network(), pt.addr, err)
		}
	}
}
