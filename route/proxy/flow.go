package proxy

import (
	"bytes"
	"context"
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
)

// A flow holds this much while its endpoint is being dialled.
const (
	maxPendingDatagrams = 256
	maxPendingBytes     = 256 << 10
)

var datagramPool = sync.Pool{New: func() any { return new([maxDatagram]byte) }}

// A flow is one client's UDP conversation with one endpoint, over a socket of
// its own so that replies find their way back.
type flow struct {
	proxy *Proxy
	key   flowKey
	start time.Time
	ctx   context.Context
	end   context.CancelCauseFunc
	idle  *time.Timer

	// For holds alone.
	gateway *route.Gateway // the latest that agreed with the flow
	backend *route.Backend // in gateway
	listed  bool           // the endpoint is from an EndpointSlice, not an ExternalName

	mu      sync.Mutex
	event   Event    // Received is guarded by mu
	conn    net.Conn // nil until dialled
	pending [][]byte
}

// newFlow routes a flow. It reports a refusal and returns nil.
func newFlow(s *site, conn match.Conn) *flow {
	p := s.proxy
	f := &flow{proxy: p, start: time.Now(), gateway: s.current.Load()}
	f.event = Event{Gateway: s.gateway, Port: s.port, Conn: conn}
	if f.event.Err = f.route(); f.event.Err != nil {
		p.report(&f.event, f.start)
		return nil
	}
	f.ctx, f.end = context.WithCancelCause(p.ctx)
	f.idle = time.AfterFunc(p.config.IdleTimeout, func() { f.end(errIdle) })
	return f
}

func (f *flow) route() (err error) {
	e := &f.event
	e.Decision = f.gateway.DecideConn(e.Port, &e.Conn, route.Env{Rand: f.proxy.config.Rand})
	if err := refusal(&e.Decision); err != nil {
		return err
	}
	if e.Decision.TLS != nil {
		return errors.New("a BackendTLSPolicy applies, and UDP cannot carry TLS")
	}
	f.backend = e.Decision.Backend
	if e.Endpoint, err = f.proxy.pick(f.backend, nil); err != nil {
		return err
	}
	e.Attempts, f.listed = 1, f.served()
	return nil
}

// holds reports whether the flow could be routed by g as it was. UDP has no
// close, so a busy client would otherwise outlast its route and its endpoint.
func (f *flow) holds(g *route.Gateway) bool {
	if g.Key != f.gateway.Key || f.ctx.Err() != nil {
		return false
	}
	if g != f.gateway && !f.follow(g) {
		return false
	}
	return !f.listed || f.served()
}

// follow finds the flow's backend in a later table.
func (f *flow) follow(g *route.Gateway) bool {
	rule := g.MatchConn(f.event.Port, &f.event.Conn)
	if rule == nil || rule.Err() != nil {
		return false
	}
	i := slices.IndexFunc(rule.Backends, func(b route.Backend) bool {
		return b.Ref() == f.backend.Ref() && b.Err() == nil && b.Weight() > 0
	})
	if i < 0 {
		return false
	}
	l := g.DecideConn(f.event.Port, &f.event.Conn, route.Env{}).Listener
	if slices.ContainsFunc(l.Policies(rule, &rule.Backends[i]), func(p route.EffectivePolicy) bool { return p.Err != nil }) {
		return false
	}
	f.gateway, f.backend = g, &rule.Backends[i]
	if f.listed {
		return true
	}
	address, _ := f.proxy.pick(f.backend, nil)
	return address == f.event.Endpoint || slices.Contains(f.backend.Addresses(), f.event.Endpoint)
}

func (f *flow) served() bool {
	return f.proxy.config.State.Endpoints.Serves(f.backend.ServicePort(), f.event.Endpoint)
}

// send passes on a client's datagram, or drops it. A nil flow drops them all.
func (f *flow) send(datagram []byte) {
	if f == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ctx.Err() != nil {
		return
	}
	f.idle.Reset(f.proxy.config.IdleTimeout)
	f.event.Received += int64(len(datagram))
	if f.conn != nil {
		f.write(datagram)
	} else if len(f.pending) < maxPendingDatagrams && f.event.Received <= maxPendingBytes {
		f.pending = append(f.pending, bytes.Clone(datagram))
	}
}

func (f *flow) write(datagram []byte) {
	if _, err := f.conn.Write(datagram); err != nil {
		f.end(err)
	}
}

// run passes the endpoint's datagrams to reply until the flow ends.
func (f *flow) run(reply func([]byte) error) {
	sent, err := f.relay(reply)
	f.end(err)

	f.mu.Lock()
	f.idle.Stop()
	event := f.event
	f.mu.Unlock()
	event.Sent = sent
	if err := context.Cause(f.ctx); !errors.Is(err, errIdle) { // silence is how a flow ends
		event.Err = err
	}
	f.proxy.report(&event, f.start)
}

func (f *flow) relay(reply func([]byte) error) (sent int64, err error) {
	conn, err := f.proxy.dial(f.ctx, "udp", f.event.Endpoint)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	defer context.AfterFunc(f.ctx, func() { conn.Close() })()
	f.connected(conn)

	buf := datagramPool.Get().(*[maxDatagram]byte)
	defer datagramPool.Put(buf)
	for {
		n, err := conn.Read(buf[:])
		if err != nil {
			return sent, err
		}
		f.idle.Reset(f.proxy.config.IdleTimeout)
		if reply(buf[:n]) == nil {
			sent += int64(n)
		}
	}
}

func (f *flow) connected(conn net.Conn) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.conn = conn
	for _, datagram := range f.pending {
		f.write(datagram)
	}
	f.pending = nil
}
