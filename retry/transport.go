package retry

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"
)

var (
	// ErrTimeout is the error of a request, or of reading its response, that
	// ran into one of its [Timeouts] or its grpc-timeout. It also matches
	// [context.DeadlineExceeded]. A gateway answers 504, or gRPC status 4.
	ErrTimeout error = timeoutError{}

	// ErrBudget is the error of a request whose retry the [Budget] refused.
	// A gateway answers 503.
	ErrBudget = errors.New("retry: budget exhausted")
)

type timeoutError struct{}

func (timeoutError) Error() string        { return "retry: timed out" }
func (timeoutError) Timeout() bool        { return true }
func (timeoutError) Is(target error) bool { return target == context.DeadlineExceeded }

const defaultMaxReplayBytes = 1 << 20

// A Transport is an [http.RoundTripper] that applies a [Policy], [Timeouts]
// and a [Budget] to another. It holds no state of its own, so a proxy may
// fill one in for each request.
type Transport struct {
	// Base makes each attempt. If nil, it is [http.DefaultTransport].
	Base http.RoundTripper

	Policy   *Policy   // if nil, nothing is retried
	Timeouts *Timeouts // if nil, there is no limit
	Budget   *Budget   // if nil, the Policy alone limits retries

	// Start is when the request's timeouts began to run, for a proxy that has
	// already spent time on it. If zero, they begin with each RoundTrip.
	Start time.Time

	// Endpoints, if not nil, returns the addresses that can take the place of
	// the request's URL.Host. The first attempt goes to URL.Host, and each
	// retry to an endpoint that was tried least recently or not at all.
	Endpoints func() []string

	// MaxReplayBytes is how much of a request body is kept for retries. A longer
	// body is sent once. If zero, it is 1 MiB; if negative, nothing is kept.
	// A request that has GetBody is replayed with that, whatever its length.
	MaxReplayBytes int64

	// A request whose connection or stream broke after it was sent may have been
	// processed, and by default is not retried. ResendIdempotent allows that if
	// its method is idempotent, and ResendAnyMethod whatever its method.
	ResendIdempotent, ResendAnyMethod bool

	// Rand returns a number from 0 to n-1, for jitter and to choose among
	// endpoints. If nil, it is [rand.IntN].
	Rand func(n int) int
}

// RoundTrip sends req, and again as often as t allows. When the retries run
// out it returns the backend's last response, unless there was none or the
// last attempt timed out. The timeouts keep running until the response body is
// closed, except after a switch of protocols.
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := cmp.Or(t.Policy.Validate(), t.Timeouts.Validate()); err != nil {
		if req.Body != nil {
			req.Body.Close()
		}
		return nil, err
	}
	t.Budget.Request()

	c := call{transport: t, req: req, grpc: isGRPC(req.Header), endpoint: req.URL.Host}
	limit, limited := t.Timeouts.perRequest()
	if c.grpc {
		limit, limited = t.Timeouts.ForGRPC(req.Header.Get(grpcTimeoutHeader))
	}
	if limited {
		c.deadline = cmp.Or(t.Start, time.Now()).Add(limit)
	}
	if hasBody(req) && req.GetBody == nil {
		c.body = newReplay(req.Body, req.ContentLength, t.replayLimit())
		defer c.body.finish()
	}
	return c.run()
}

// CloseIdleConnections closes the idle connections of t.Base, if it has such a method.
func (t *Transport) CloseIdleConnections() {
	if base, ok := t.base().(interface{ CloseIdleConnections() }); ok {
		base.CloseIdleConnections()
	}
}

func (t *Transport) base() http.RoundTripper {
	if t.Base == nil {
		return http.DefaultTransport
	}
	return t.Base
}

func (t *Transport) replayLimit() int64 {
	if t.Policy.retries() == 0 {
		return 0
	}
	return max(cmp.Or(t.MaxReplayBytes, defaultMaxReplayBytes), 0)
}

func (t *Transport) intN(n int) int {
	if t.Rand == nil {
		return rand.IntN(n)
	}
	return t.Rand(n)
}

// jitter returns a random number from 0 to 1.
func (t *Transport) jitter() float64 {
	const steps = 1 << 20
	return float64(t.intN(steps)) / steps
}

func hasBody(req *http.Request) bool {
	return req.Body != nil && req.Body != http.NoBody
}

// A call is one request on its way through its attempts.
type call struct {
	transport *Transport
	req       *http.Request
	grpc      bool
	deadline  time.Time // zero if there is none
	body      *replay   // nil if there is no body, or the request has GetBody
	retries   int       // so far
	backoffs  int       // retries since the last pushback
	endpoint  string    // of the next attempt
	tried     []string  // least recent first
	fallback  *fallback // the latest response that was retried, if any
}

func (c *call) run() (*http.Response, error) {
	defer func() { c.fallback.discard() }()
	for {
		a := c.attempt()
		if !c.shouldRetry(&a) {
			return c.result(&a)
		}
		if !c.transport.Budget.Retry() {
			a.abandon()
			return nil, ErrBudget
		}
		if a.resp != nil {
			c.fallback.discard()
			c.fallback = newFallback(a)
		}
		c.retries++
		if err := c.backOff(c.waitAfter(&a)); err != nil {
			return nil, err
		}
		c.changeEndpoint()
	}
}

// result returns what the caller gets after the last attempt.
func (c *call) result(last *attempt) (*http.Response, error) {
	if last.err == nil || errors.Is(last.err, ErrTimeout) || c.req.Context().Err() != nil {
		return last.result()
	}
	resp := c.fallback.response()
	if c.fallback = nil; resp == nil {
		return nil, blameDeadline(last.err, c.deadline)
	}
	return resp, nil
}

// shouldRetry reports whether to repeat a. If so, it has rewound the body.
func (c *call) shouldRetry(a *attempt) bool {
	t := c.transport
	if c.retries >= t.Policy.retries() || c.req.Context().Err() != nil || expired(c.deadline) {
		return false
	}
	var covered bool
	switch {
	case a.err == nil:
		wait, _ := a.pushback()
		covered = wait >= 0 && t.Policy.Covers(a.resp.StatusCode, a.resp.Header.Get("Grpc-Status"))
	case a.unprocessed, errors.Is(a.err, ErrTimeout):
		covered = true
	default:
		covered = t.ResendAnyMethod || t.ResendIdempotent && Idempotent(c.req.Method)
	}
	return covered && (c.body == nil || c.body.rewind())
}

// waitAfter returns the time between a and its retry. A gRPC backend's pushback
// replaces the backoff, which then starts over.
func (c *call) waitAfter(a *attempt) time.Duration {
	if wait, said := a.pushback(); said {
		c.backoffs = 0
		return wait
	}
	c.backoffs++
	wait, _ := c.transport.Policy.Wait(c.backoffs, c.transport.jitter())
	return wait
}

// backOff waits before a retry, or as long as the request has time for.
func (c *call) backOff(wait time.Duration) error {
	timer := time.NewTimer(time.Until(earliest(time.Now().Add(wait), c.deadline)))
	defer timer.Stop()
	ctx := c.req.Context()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-timer.C:
	}
	if expired(c.deadline) {
		return ErrTimeout
	}
	return nil
}

// changeEndpoint moves on to an untried endpoint, or else the least recently tried.
func (c *call) changeEndpoint() {
	if c.transport.Endpoints == nil {
		return
	}
	c.tried = slices.DeleteFunc(c.tried, func(e string) bool { return e == c.endpoint })
	c.tried = append(c.tried, c.endpoint)

	var best []string
	bestAge := len(c.tried)
	for _, e := range c.transport.Endpoints() {
		switch age := slices.Index(c.tried, e); {
		case age < bestAge:
			best, bestAge = append(best[:0], e), age
		case age == bestAge:
			best = append(best, e)
		}
	}
	if len(best) > 0 {
		c.endpoint = best[c.transport.intN(len(best))]
	}
}

// Idempotent reports whether RFC 9110 lets a request with this method be sent
// again although it may have arrived.
func Idempotent(method string) bool {
	switch method {
	case "", http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, http.MethodPut, http.MethodDelete:
		return true
	}
	return false
}

// In these two, the zero time is a deadline that never comes.

func expired(deadline time.Time) bool {
	return !deadline.IsZero() && !time.Now().Before(deadline)
}

func earliest(t, deadline time.Time) time.Time {
	if deadline.IsZero() || t.Before(deadline) {
		return t
	}
	return deadline
}
