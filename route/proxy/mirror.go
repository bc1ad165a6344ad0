package proxy

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/target"
)

// maxUnreadBody is how much of an unread body net/http reads before it responds.
const maxUnreadBody = 256 << 10

var (
	errTooManyMirrors = errors.New("too many mirrors are in flight")
	errMirrorTimeout  = errors.New("the mirror outlasted its request by too long")
)

// A mirror is one copy of a request. The request never waits for it.
type mirror struct {
	body    *mirrorBody // nil if the request has none
	timeout time.Duration
	cancel  context.CancelCauseFunc

	mu    sync.Mutex
	timer *time.Timer
	done  bool
}

// startMirrors sends copies of out, and makes out's body feed theirs.
func (x *exchange) startMirrors(out *http.Request) {
	for _, b := range x.Decision.Mirrors {
		event := Event{Gateway: x.Gateway, Port: x.Port, Request: x.Request, Source: x.Source, Decision: x.Decision, Mirror: b}
		if event.Err = x.startMirror(out, event); event.Err != nil {
			x.proxy.report(&event, time.Now())
		}
	}
	if len(x.mirrors) > 0 && out.Body != nil {
		x.tee = &mirrorTee{src: out.Body, mirrors: x.mirrors, length: out.ContentLength}
		out.Body = x.tee
	}
}

func (x *exchange) startMirror(original *http.Request, event Event) error {
	p, b := x.proxy, event.Mirror
	config, err := x.gateway.BackendTLS(b)
	if err != nil {
		return err
	}
	if p.isInProcess(b) {
		event.Endpoint = inProcessEndpoint
	} else if event.Endpoint, err = p.pick(b, nil); err != nil {
		return err
	}
	load := p.mirrors.take(b, p.config.MaxMirrors)
	if load == nil {
		return errTooManyMirrors
	}

	ctx, cancel := context.WithCancelCause(p.ctx)
	m := &mirror{timeout: p.config.MirrorTimeout, cancel: cancel}
	x.mirrors = append(x.mirrors, m)
	out := original.Clone(ctx)
	dropUpgrade(out.Header)
	delete(out.Header, "Expect")
	aim(out, event.Endpoint, config)
	if original.Body != nil {
		m.body = newMirrorBody(ctx, &load.waiting, p.config.MaxMirrorBytes, cancel)
		out.Body = m.body
	}
	pool := x.poolFor(out, b, config)
	p.activity.spawn(func() {
		start := time.Now()
		event.Attempts = 1
		event.Status, event.Err = m.send(pool, out)
		pool.release()
		p.mirrors.release(b)
		p.report(&event, start)
	})
	return nil
}

func (m *mirror) send(pool carrier, out *http.Request) (status int, err error) {
	defer m.finish()
	resp, err := pool.send(out)
	if err == nil {
		status = resp.StatusCode
		_, err = io.Copy(io.Discard, resp.Body)
		resp.Body.Close()
	}
	if ctx := out.Context(); err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return status, err
}

func (m *mirror) finish() {
	m.cancel(nil)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.done = true
	if m.timer != nil {
		m.timer.Stop()
	}
}

// originalEnded starts the mirror's clock. No more of the body will come.
func (m *mirror) originalEnded() {
	if m.body != nil {
		m.body.write(nil, errBodyCutShort)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.done {
		m.timer = time.AfterFunc(m.timeout, func() { m.cancel(errMirrorTimeout) })
	}
}

// mirrorsLackBody reports whether mirrors wait for a body that is short, and that
// the client sends unasked.
func (x *exchange) mirrorsLackBody() bool {
	n := x.r.ContentLength
	return x.tee != nil && !x.tee.ended.Load() && n > 0 && n <= maxUnreadBody && x.r.Header["Expect"] == nil
}

// feedMirrors reads the part of the body that the backend has not taken.
func (x *exchange) feedMirrors() {
	defer x.limitReads(lingerTimeout)()
	x.tee.drain()
}

// mirrorSlots counts the mirrors in flight by backend, so that one backend that
// hangs does not cost the others their copies.
type mirrorSlots struct {
	mu   sync.Mutex
	used map[target.BackendRef]*mirrorLoad
}

type mirrorLoad struct {
	inFlight int
	waiting  atomic.Int64 // bytes of bodies
}

// take counts one more mirror to b, or returns nil if there are too many.
func (s *mirrorSlots) take(b *route.Backend, limit int) *mirrorLoad {
	s.mu.Lock()
	defer s.mu.Unlock()
	load := s.used[b.Ref()]
	if load == nil {
		if s.used == nil {
			s.used = make(map[target.BackendRef]*mirrorLoad)
		}
		load = new(mirrorLoad)
		s.used[b.Ref()] = load
	}
	if load.inFlight >= limit {
		return nil
	}
	load.inFlight++
	return load
}

func (s *mirrorSlots) release(b *route.Backend) {
	s.mu.Lock()
	defer s.mu.Unlock()
	load := s.used[b.Ref()]
	if load.inFlight--; load.inFlight == 0 {
		delete(s.used, b.Ref())
	}
}
