package retry

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

// An attempt is the result of sending the request once.
type attempt struct {
	resp        *http.Response
	err         error
	unprocessed bool               // the backend cannot have acted on the request
	deadline    time.Time          // zero if there is none
	cancel      context.CancelFunc // nil if nothing but the caller can end the attempt
}

func (c *call) attempt() attempt {
	a := attempt{deadline: c.deadline}
	if limit, ok := c.transport.Timeouts.perAttempt(); ok {
		a.deadline = earliest(time.Now().Add(limit), c.deadline)
	}
	ctx := c.req.Context()
	watched := c.transport.Policy != nil
	if !a.deadline.IsZero() {
		ctx, a.cancel = context.WithDeadlineCause(ctx, a.deadline, ErrTimeout)
	} else if watched {
		ctx, a.cancel = context.WithCancel(ctx)
	}
	var p *progress
	if watched {
		p = &progress{cancel: a.cancel}
		ctx = p.watch(ctx)
	}

	req, err := c.request(ctx)
	if err == nil {
		a.resp, err = c.transport.base().RoundTrip(req)
	}
	if err != nil {
		if watched {
			a.unprocessed, err = p.diagnose(err)
		}
		a.err = blameDeadline(err, a.deadline)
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
	if limited := !c.deadline.IsZero(); c.grpc && (limited || c.retries > 0) {
		req.Header = req.Header.Clone()
		if limited {
			req.Header.Set(grpcTimeoutHeader, formatGRPCTimeout(time.Until(c.deadline)))
		}
		if c.retries > 0 {
			countAttempts(req.Header, c.retries)
		}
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

// pushback returns the wait that a gRPC backend asked for, as [pushback] does.
func (a *attempt) pushback() (wait time.Duration, said bool) {
	if a.resp == nil || a.resp.Header.Get("Grpc-Status") == "" {
		return 0, false
	}
	return pushback(a.resp.Header)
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
