package proxy

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

var (
	errZeroProxy  = errors.New("proxy: the zero Proxy serves nothing; make one with New")
	errShutDown   = errors.New("proxy: shut down")
	errNoGateway  = errors.New("the table has no such Gateway")
	errNoEndpoint = errors.New("the backend has no ready endpoint")
)

// A Proxy serves the Gateways of one table at a time. Its methods are safe for
// concurrent use. Make one with [New], since the zero Proxy serves nothing.
type Proxy struct {
	config   Config
	table    atomic.Pointer[route.Table]
	pools    pools
	logins   logins
	mirrors  mirrorSlots
	activity *activity

	// ctx is done once a shutdown has run out of time, or of work.
	ctx   context.Context
	abort context.CancelCauseFunc

	mu    sync.Mutex
	ports map[socket]*port // nil after Shutdown
}

// New returns a Proxy that has no table yet.
func New(config Config) *Proxy {
	p := &Proxy{config: config.withDefaults(), activity: newActivity(), ports: make(map[socket]*port)}
	p.ctx, p.abort = context.WithCancelCause(context.Background())
	p.pools, p.logins.byConn = p.newPools(), make(map[connID]*login)
	return p
}

func (p *Proxy) isZero() bool { return p.activity == nil }

// Update makes table the one that decides, and then closes and opens ports to
// suit it. Requests and connections in progress go on. What extensions keep in the
// State for objects that the table lacks is freed.
//
// A table with assumptions, such as an auth filter that was passed over, is
// refused, and nothing changes. Any other is in force when Update returns, even
// if some ports could not be opened: the error then joins a [*ListenError] for
// each. Calling Update again, also with the same table, tries those once more.
func (p *Proxy) Update(table *route.Table) error {
	if p.isZero() {
		return errZeroProxy
	}
	if table == nil {
		return errors.New("proxy: nil table")
	}
	if assumed := table.Assumptions(); len(assumed) > 0 {
		return fmt.Errorf("proxy: the table holds assumptions (%d), such as: %s", len(assumed), assumed[0])
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ports == nil {
		return errShutDown
	}
	p.table.Store(table)
	p.config.State.Prune(table)
	p.pools.sweep()
	return p.updatePorts(table)
}

// Handler returns the handler for the HTTP or HTTPS listeners on one port of a
// Gateway, in whichever table is current. The server may listen elsewhere.
// The handler answers 503 while there is no such Gateway, and after Shutdown.
// See also [Proxy.ConnState].
func (p *Proxy) Handler(namespace, name string, port int) http.Handler {
	if p.isZero() {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, errZeroProxy.Error(), http.StatusServiceUnavailable)
		})
	}
	key := api.Key{Group: api.GroupGateway, Kind: "Gateway", Namespace: namespace, Name: name}
	return &handler{p, key, port, func() *route.Gateway {
		if table := p.table.Load(); table != nil {
			return table.Gateway(namespace, name)
		}
		return nil
	}}
}

// Shutdown closes every port at once, and waits for the requests, mirrors and
// connections in progress to end. If ctx is done first, it cuts them off and
// returns ctx's error. The Proxy cannot be used again.
func (p *Proxy) Shutdown(ctx context.Context) error {
	if p.isZero() {
		return nil
	}
	p.mu.Lock()
	for _, port := range p.ports {
		port.close()
	}
	p.ports = nil
	p.mu.Unlock()

	defer p.abort(errShutDown)
	ended := p.activity.drain()
	select {
	case <-ended:
	case <-ctx.Done():
	}
	select {
	case <-ended:
		return nil
	default:
		return ctx.Err()
	}
}

func (p *Proxy) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if p.ctx.Err() != nil {
		return nil, errShutDown
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	return p.config.Dial(ctx, network, address)
}

// pick returns the address of a ready endpoint of b.
func (p *Proxy) pick(b *route.Backend, tried []string) (string, error) {
	address, ok := p.config.State.Pick(b, tried, p.config.Rand)
	if !ok {
		return "", fmt.Errorf("%s: %w", b.Ref(), errNoEndpoint)
	}
	return address, nil
}

// report passes on the event of something that began at start.
func (p *Proxy) report(e *Event, start time.Time) {
	if p.config.Observe != nil {
		e.Duration = time.Since(start)
		p.config.Observe(*e)
	}
}
