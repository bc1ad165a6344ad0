package wire

// A query is sent several times, and each sending is a probe. This file runs the
// probes of one query, and holds what the echo servers saw of them.

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/routekit/routekit/conformance"
)

// workers is how many probes are under way at once.
const workers = 4

// errRefused is wrapped by the error of a probe that the gateway turned away.
var errRefused = errors.New("refused")

// A trial is one query on its way through the gateway.
type trial struct {
	name         string // begins the name of each probe
	sample       conformance.Sample
	address      string // the gateway's; empty if it has not opened the port
	certificates []tls.Certificate

	// lacksCertificate is set when the gateway shakes hands with an echo server
	// that cannot have a certificate which the gateway trusts.
	lacksCertificate atomic.Bool

	events   atomic.Int64 // counts arrivals and datagrams
	mu       sync.Mutex
	arrivals map[string][]arrival // by probe
}

// An arrival is a request as an echo server got it.
type arrival struct {
	backend, host, target string
	header                http.Header
	exposed               bool // it should have come over TLS, and did not
}

func (t *trial) record(probe string, a arrival) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.arrivals[probe] = append(t.arrivals[probe], a)
	t.events.Add(1)
}

// A result is what the client saw of one probe. Without a backend and a status,
// the probe was refused.
type result struct {
	probe      string
	backend    string // empty if no echo server responded
	status     int
	grpcStatus *int
	header     http.Header
	body       string
}

// A client sends probes, one at a time.
type client interface {
	send(ctx context.Context, probe string) (result, error)
	close()
}

// run sends all probes. It stops at the first that is neither answered nor refused.
func (t *trial) run(ctx context.Context, newClient func() client) ([]result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	results := make([]result, t.sample.Size)
	var wg sync.WaitGroup
	for first := range workers {
		wg.Go(func() {
			c := newClient()
			defer c.close()
			for i := first; i < len(results) && ctx.Err() == nil; i += workers {
				probe := fmt.Sprintf("%s-%d", t.name, i)
				r, err := c.send(ctx, probe)
				if err != nil && !errors.Is(err, errRefused) {
					cancel(err)
				}
				r.probe = probe
				results[i] = r
			}
		})
	}
	wg.Wait()
	return results, context.Cause(ctx)
}

// dial connects to the gateway. The connection closes when ctx is done.
func (t *trial) dial(ctx context.Context, network string) (net.Conn, error) {
	if t.address == "" {
		return nil, errRefused
	}
	conn, err := (&net.Dialer{Timeout: timeout}).DialContext(ctx, network, t.address)
	if errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ECONNRESET) {
		return nil, errRefused
	} else if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	return conn, nil
}

// connect opens a TCP connection to the gateway, with TLS if config is set.
func (t *trial) connect(ctx context.Context, config *tls.Config) (net.Conn, error) {
	conn, err := t.dial(ctx, "tcp")
	if err != nil || config == nil {
		return conn, err
	}
	_ = conn.SetDeadline(time.Now().Add(timeout))
	secure := tls.Client(conn, config)
	if err := secure.Handshake(); err != nil {
		conn.Close()
		return nil, refusal(err)
	}
	_ = conn.SetDeadline(time.Time{})
	return secure, nil
}

// tlsConfig checks nothing, since tests ask for names that no certificate has.
func (t *trial) tlsConfig(serverName string, protocols ...string) *tls.Config {
	return &tls.Config{ServerName: serverName, NextProtos: protocols, Certificates: t.certificates, InsecureSkipVerify: true}
}

// refusal explains the failure of an open connection. Silence is no refusal: a
// gateway that hangs must not pass for one that says no.
func refusal(err error) error {
	if e, ok := errors.AsType[net.Error](err); ok && e.Timeout() {
		return fmt.Errorf("the gateway neither answered nor closed the connection within %v", timeout)
	}
	return fmt.Errorf("%w: %w", errRefused, err)
}

// settle waits until done is closed, or nothing has happened for a while. It
// counts short sleeps in place of reading a clock, so that a machine which
// stands still for a moment is not taken for a quiet gateway.
func (t *trial) settle(ctx context.Context, quiet time.Duration, done <-chan struct{}) {
	const naps = 20
	for calm := 0; calm < naps; calm++ {
		before := t.events.Load()
		select {
		case <-done:
			return
		case <-ctx.Done():
			return
		case <-time.After(quiet / naps):
		}
		if t.events.Load() != before {
			calm = 0
		}
	}
}
