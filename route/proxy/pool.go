package proxy

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

const (
	maxIdlePerEndpoint = 256
	maxIdlePerPool     = 4096
)

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// pools holds the HTTP connections to backends.
//
// A connection that was verified under one TLS configuration must never serve
// another, even at the same address, so each backend with TLS has a pool of its
// own. When its configuration changes, that pool is replaced, and the old one
// closes as soon as its last request ends.
type pools struct {
	dial dialFunc
	idle time.Duration

	mu     sync.Mutex
	byKey  map[poolKey]*pool
	closed bool
}

// A poolKey has only http2 set for plain text, which all backends share.
type poolKey struct {
	http2   bool
	gateway api.Key
	backend target.BackendRef
}

// A pool is an http.Transport that knows its connections. Closing the idle ones
// is not enough, since an HTTP/2 stream can outlast its request by a moment.
type pool struct {
	http.Transport
	tls *tls.Config

	// Guarded by pools.mu.
	users    int
	lastUsed time.Time
	retired  bool

	mu    sync.Mutex
	conns map[*pooledConn]struct{} // nil once closed
}

// acquire returns the pool for key and config, to be released after use.
func (ps *pools) acquire(key poolKey, config *tls.Config) *pool {
	if config == nil {
		key = poolKey{http2: key.http2}
	}
	ps.mu.Lock()
	defer ps.mu.Unlock()
	p := ps.byKey[key]
	if p == nil || p.tls != config {
		if p != nil {
			p.retire()
		}
		p = ps.newPool(key.http2, config)
		if p.retired = ps.closed; !p.retired {
			ps.byKey[key] = p
		}
	}
	p.users++
	return p
}

func (ps *pools) release(p *pool) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	p.users--
	p.lastUsed = time.Now()
	if p.retired {
		p.retire()
	}
}

// sweep forgets the pools whose connections have all timed out.
func (ps *pools) sweep() {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	for key, p := range ps.byKey {
		if p.users == 0 && time.Since(p.lastUsed) > ps.idle {
			p.retire()
			delete(ps.byKey, key)
		}
	}
}

func (ps *pools) close() {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.closed = true
	for _, p := range ps.byKey {
		p.retire()
	}
	clear(ps.byKey)
}

func (ps *pools) newPool(http2 bool, config *tls.Config) *pool {
	protocols := new(http.Protocols)
	protocols.SetHTTP1(!http2)
	protocols.SetHTTP2(http2 && config != nil)
	protocols.SetUnencryptedHTTP2(http2 && config == nil)
	p := &pool{tls: config, conns: make(map[*pooledConn]struct{})}
	p.Transport = http.Transport{
		Protocols:             protocols,
		TLSClientConfig:       config.Clone(),
		TLSHandshakeTimeout:   connectTimeout,
		MaxIdleConns:          maxIdlePerPool,
		MaxIdleConnsPerHost:   maxIdlePerEndpoint,
		IdleConnTimeout:       ps.idle,
		ExpectContinueTimeout: time.Second,
		DisableCompression:    true,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := ps.dial(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return p.track(conn)
		},
	}
	return p
}

// retire closes p, or leaves that to its last user. The caller holds pools.mu.
func (p *pool) retire() {
	p.retired = true
	if p.users > 0 {
		return
	}
	p.mu.Lock()
	conns := p.conns
	p.conns = nil
	p.mu.Unlock()
	for c := range conns {
		c.Conn.Close()
	}
	p.CloseIdleConnections() // also stops dials that nobody waits for
}

func (p *pool) track(conn net.Conn) (net.Conn, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.conns == nil {
		conn.Close()
		return nil, net.ErrClosed
	}
	c := &pooledConn{conn, p}
	p.conns[c] = struct{}{}
	return c, nil
}

type pooledConn struct {
	net.Conn
	pool *pool
}

func (c *pooledConn) Close() error {
	c.pool.mu.Lock()
	delete(c.pool.conns, c)
	c.pool.mu.Unlock()
	return c.Conn.Close()
}

func (c *pooledConn) CloseWrite() error { return closeWrite(c.Conn) }

// closeWrite tells conn's peer that no more data follows, if conn can do that.
func closeWrite(conn io.Writer) error {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return errors.ErrUnsupported
}
