package grpcauth

import (
	"crypto/tls"
	"errors"
	"net/url"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
)

const idleTimeout = time.Minute

// A server is where and how to connect.
type server struct {
	address string
	tls     *tls.Config // nil for plain text
}

func (s server) dial() (*grpc.ClientConn, error) {
	creds := insecure.NewCredentials()
	if s.tls != nil {
		config := s.tls.Clone()
		config.NextProtos = []string{"h2"}
		creds = credentials.NewTLS(config)
	}
	// Requests fail while the connection backs off, and by default that grows
	// to two minutes, long past the server's return.
	retry := backoff.DefaultConfig
	retry.BaseDelay, retry.MaxDelay = 50*time.Millisecond, time.Second
	target := url.URL{Scheme: "passthrough", Path: "/" + s.address}
	return grpc.NewClient(target.String(),
		grpc.WithTransportCredentials(creds),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: retry, MinConnectTimeout: 5 * time.Second}),
		grpc.WithNoProxy(),
	)
}

// A pool shares connections between calls, and closes those that fall idle, as
// they do when a Pod goes away or a new table brings a new TLS configuration.
type pool struct {
	mu     sync.Mutex
	conns  map[server]*conn
	closed bool
}

type conn struct {
	client *grpc.ClientConn
	calls  int
	idle   *time.Timer
}

func (p *pool) acquire(s server) (*conn, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errors.New("the authorizer is closed")
	}
	c := p.conns[s]
	if c == nil {
		client, err := s.dial()
		if err != nil {
			return nil, err
		}
		c = &conn{client: client}
		c.idle = time.AfterFunc(idleTimeout, func() { p.expire(s, c) })
		if p.conns == nil {
			p.conns = make(map[server]*conn)
		}
		p.conns[s] = c
	}
	c.calls++
	return c, nil
}

func (p *pool) release(c *conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.calls--; c.calls == 0 && !p.closed {
		c.idle.Reset(idleTimeout)
	}
}

func (p *pool) expire(s server, c *conn) {
	p.mu.Lock()
	unused := c.calls == 0 && p.conns[s] == c
	if unused {
		delete(p.conns, s)
	}
	p.mu.Unlock()
	if unused {
		c.client.Close()
	}
}

func (p *pool) close() error {
	p.mu.Lock()
	conns := p.conns
	p.conns, p.closed = nil, true
	p.mu.Unlock()

	var errs []error
	for _, c := range conns {
		c.idle.Stop()
		errs = append(errs, c.client.Close())
	}
	return errors.Join(errs...)
}
