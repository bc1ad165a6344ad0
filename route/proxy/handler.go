package proxy

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"time"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// quiet is ReverseProxy's log. What it would print is in the Event.
var quiet = log.New(io.Discard, "", 0)

// A handler serves one port of one Gateway.
type handler struct {
	proxy   *Proxy
	gateway api.Key
	port    int
	current func() *route.Gateway // may return nil
}

// An exchange is one request and its response.
type exchange struct {
	Event
	proxy   *Proxy
	gateway *route.Gateway
	start   time.Time
	w       http.ResponseWriter
	r       *http.Request // Request, or a copy whose body can be replaced

	request  match.Request // before any filter
	header   trustedHeader
	body     *clientBody // nil if there is none
	response backendBody
	pool     *pool              // nil until there is an endpoint
	mirrors  []*mirror          // under way
	tee      *mirrorTee         // feeds their bodies; nil if there are none
	upgraded io.ReadWriteCloser // the backend's connection, after a 101
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p := h.proxy
	x := &exchange{proxy: p, gateway: h.current(), start: time.Now(), w: w, r: r, request: match.FromHTTP(r)}
	x.Gateway, x.Port, x.Request = h.gateway, h.port, r
	x.header = newTrustedHeader(r, x.request.Scheme)
	x.request.Header = &x.header

	running := p.activity.begin()
	if running {
		defer p.activity.done()
	}
	defer x.finish() // also when ReverseProxy aborts by panicking
	env := route.Env{State: p.config.State, Authorizer: h, Rand: p.config.Rand}
	if r.ContentLength != 0 && r.Body != nil {
		x.body = &clientBody{src: r.Body}
		x.r = r.WithContext(r.Context())
		x.r.Body = x.body
		env.Peek = x.peek
	}

	switch {
	case !running:
		x.fail(errShutDown)
	case x.gateway == nil:
		x.fail(errNoGateway)
	case r.Method == http.MethodConnect:
		x.answer(&filter.Answer{Status: http.StatusNotImplemented, Err: errors.New("CONNECT is not supported")})
	default:
		x.Decision = x.gateway.Decide(r.Context(), h.port, &x.request, env)
		x.carryOut()
	}
}

func (x *exchange) carryOut() {
	if x.Decision.Answer != nil {
		x.answer(x.Decision.Answer)
		return
	}
	reverse := httputil.ReverseProxy{
		Rewrite:        x.rewrite,
		Transport:      x,
		ModifyResponse: x.modifyResponse,
		ErrorHandler:   x.handleError,
		BufferPool:     buffers{},
		ErrorLog:       quiet,
	}
	reverse.ServeHTTP(x.w, x.r)
}

func (x *exchange) finish() {
	if x.body != nil {
		x.releaseBody()
		x.Received = x.body.size.Load()
	}
	for _, m := range x.mirrors {
		m.originalEnded()
	}
	if x.pool != nil {
		x.proxy.pools.release(x.pool)
	}
	x.proxy.report(&x.Event, x.start)
}

// Authorize carries a question to the auth server that Decide has located.
func (h *handler) Authorize(ctx context.Context, req *filter.AuthRequest) (filter.Verdict, error) {
	p := h.proxy
	if req.Protocol == filter.AuthGRPC {
		if p.config.GRPCAuthorizer == nil {
			return filter.Verdict{}, errors.New("the proxy has no GRPCAuthorizer")
		}
		return p.config.GRPCAuthorizer.Authorize(ctx, req)
	}
	if req.Address == "" {
		return filter.Verdict{}, errNoEndpoint
	}
	pool := p.pools.acquire(poolKey{gateway: h.gateway, backend: req.Backend}, req.TLS)
	defer p.pools.release(pool)
	return filter.HTTPAuthorizer{Transport: pool}.Authorize(ctx, req)
}
