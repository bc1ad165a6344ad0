package retry

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// An attempt is the result of sending the request once.
type attempt struct {
	resp     *http.Response
	err      error
	unsent   bool               // err came before the backend could see the request
	deadline time.Time          // zero if there is none
	cancel   context.CancelFunc // nil if nothing but the caller can end the attempt
}

func (c *call) attempt() attempt {
	a := attempt{deadline: c.deadline}
	if limit, ok := c.transport.Timeouts.perAttempt(); ok {
		a.deadline = earliest(time.Now().Add(limit), c.deadline)
	}
	ctx := c.req.Context()
	var progress *connectProgress
	if c.retries < c.transport.Policy.retries() {
		progress = new(connectProgress)
		ctx = progress.watch(ctx)
	}
	if !a.deadline.IsZero() {
		ctx, a.cancel = context.WithDeadlineCause(ctx, a.deadline, ErrTimeout)
	} else if progress != nil {
		ctx, a.cancel = context.WithCancel(ctx)
	}

	req, err := c.request(ctx)
	if err == nil {
		a.resp, err = c.transport.base().RoundTrip(req)
	}
	if err != nil {
		a.err = blameDeadline(err, a.deadline)
		a.unsent = progress != nil && progress.neverConnected(err)
		a.abandon()
	}
	return a
}

// request returns the request for the next attempt.
func (c *call) request(ctx context.Context) (req *http.Request, err error) {
	if ctx == c.req.Context() && c.body == nil && c.retries == 0 {
		return c.req, nil
	}
	req = c.req.WithContext(ctx)
	if c.endpoint != req.URL.Host {
		u := *req.URL
		req.Host = cmp.Or(req.Host, u.Host)
		u.Host, req.URL = c.endpoint, &u
	}
	if c.grpc && !c.deadline.IsZero() {
		req.Header = req.Header.Clone()
		req.Header.Set(grpcTimeoutHeader, formatGRPCTimeout(time.Until(c.deadline)))
	}
	if body := c.body; body != nil {
		// With GetBody, net/http can also recover from a stale connection.
		req.GetBody = func() (io.ReadCloser, error) { return body.open(ctx) }
	}
	if c.body != nil || c.retries > 0 && hasBody(req) {
		req.Body, err = req.GetBody()
	}
	return req, err
}

// result hands the attempt to the caller.
func (a *attempt) result() (*http.Response, error) {
	switch {
	case a.err != nil:
		return nil, a.err
	case a.cancel == nil:
	case a.resp.StatusCode == http.StatusSwitchingProtocols:
		a.cancel() // the body is now the bare connection, which no context governs
	default:
		a.resp.Body = &timedBody{a.resp.Body, a.deadline, a.cancel}
	}
	return a.resp, nil
}

func (a *attempt) abandon() {
	if a.cancel != nil {
		a.cancel()
	}
	if a.resp != nil {
		a.resp.Body.Close()
	}
}

// blameDeadline goes by the clock and not by the error, since a gRPC backend
// that was told the deadline may reset the stream just as our timer fires.
func blameDeadline(err error, deadline time.Time) error {
	if expired(deadline) {
		return ErrTimeout
	}
	return err
}

// A timedBody is a response body that keeps its attempt's context alive.
type timedBody struct {
	io.ReadCloser
	deadline time.Time
	cancel   context.CancelFunc
}

func (b *timedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = blameDeadline(err, b.deadline)
	}
	return n, err
}

func (b *timedBody) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}

// connectProgress tells a failure to connect, which is safe to retry, from a
// connection that broke later.
type connectProgress struct {
	sought, connected atomic.Bool
}

func (p *connectProgress) watch(ctx context.Context) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { p.sought.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { p.connected.Store(true) },
	})
}

// neverConnected also looks at err, as not every RoundTripper reports progress.
func (p *connectProgress) neverConnected(err error) bool {
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return true
	}
	return p.sought.Load() && !p.connected.Load()
}
