package proxy

// A backend can be an http.Handler in this process. To the rest of the proxy it
// is a RoundTripper like any other, so filters, retries, timeouts and mirrors
// need not know. The handler runs in a goroutine of its own, and its response
// comes back through a pipe, which lets it stream and lets a timeout abandon it.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"runtime/debug"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/target"
)

// inProcessEndpoint stands for a handler in sessions and in an [Event].
const inProcessEndpoint = "in-process"

// A carrier takes requests to a backend. It is a pool, or else an inProcess.
type carrier interface {
	// send makes one attempt at a request.
	send(*http.Request) (*http.Response, error)
	release()
}

// handlerFor returns the handler of a backend, or nil if it has none.
func (p *Proxy) handlerFor(backend target.BackendRef) http.Handler {
	if p.config.BackendHandler == nil {
		return nil
	}
	return p.config.BackendHandler(backend)
}

func (p *Proxy) isInProcess(b *route.Backend) bool {
	return p.config.BackendHandler != nil && p.config.BackendHandler(b.Ref()) != nil
}

// An inProcess carries the requests of one client to a handler.
type inProcess struct {
	proxy   *Proxy
	handler http.Handler
	client  *http.Request
}

func (c inProcess) release() {}

func (c inProcess) RoundTrip(out *http.Request) (*http.Response, error) { return c.send(out) }

func (c inProcess) send(out *http.Request) (*http.Response, error) {
	attempt, upgrades := out.Context(), out.Header["Upgrade"] != nil
	parent := attempt
	if upgrades { // the handler may outlive the attempt, and its timeouts
		parent = context.WithoutCancel(attempt)
	}
	ctx, cancel := context.WithCancelCause(parent)
	body := cmp.Or[io.ReadCloser](out.Body, http.NoBody)
	in, err := c.received(untraced{ctx}, out, body)
	if err != nil {
		cancel(nil)
		body.Close()
		return nil, err
	}
	w := newHandlerWriter(ctx, out, cancel)
	stop := context.AfterFunc(c.proxy.ctx, func() { cancel(errShutDown) })
	c.proxy.activity.spawn(func() {
		defer stop()
		defer body.Close()
		c.run(w, in)
	})
	if !upgrades {
		return w.await()
	}
	detach := context.AfterFunc(attempt, func() { cancel(context.Cause(attempt)) })
	resp, err := w.await()
	if err == nil && resp.StatusCode == http.StatusSwitchingProtocols {
		detach()
	}
	return resp, err
}

// received returns out as a server would give it to a handler.
func (c inProcess) received(ctx context.Context, out *http.Request, body io.ReadCloser) (*http.Request, error) {
	in := &http.Request{
		Method: out.Method, Host: out.Host, RequestURI: out.URL.RequestURI(), Header: make(http.Header, len(out.Header)),
		Proto: c.client.Proto, ProtoMajor: c.client.ProtoMajor, ProtoMinor: c.client.ProtoMinor,
		Body: body, ContentLength: out.ContentLength, Trailer: out.Trailer,
		RemoteAddr: c.client.RemoteAddr, TLS: c.client.TLS,
	}
	for name, lines := range out.Header { // a copy, since a retry sends the same again
		name = http.CanonicalHeaderKey(name)
		if len(lines) > 0 && (name != "User-Agent" || lines[0] != "") { // which stands for none
			in.Header[name] = append(in.Header[name], lines...)
		}
	}
	var err error
	in.URL, err = url.ParseRequestURI(in.RequestURI)
	return in.WithContext(ctx), err
}

// run calls the handler. As in net/http, a panic ends only its own request.
func (c inProcess) run(w *handlerWriter, in *http.Request) {
	returned := false // also false after runtime.Goexit
	defer func() {
		if returned {
			w.finish()
			return
		}
		cause := recover()
		if err, _ := cause.(error); !errors.Is(err, http.ErrAbortHandler) {
			c.proxy.config.ErrorLog.Printf("proxy: panic in the handler for %q: %v\n%s", in.RequestURI, cause, debug.Stack())
		}
		w.cancel(fmt.Errorf("the backend's handler panicked: %v", cause))
	}()
	c.handler.ServeHTTP(w, in)
	returned = true
}

// untraced hides the proxy's own trace from a handler. Otherwise the requests
// that the handler makes would report to it, and their 1xx would reach the client.
type untraced struct{ context.Context }

func (c untraced) Value(key any) any {
	value := c.Context.Value(key)
	if _, ok := value.(*httptrace.ClientTrace); ok {
		return nil
	}
	return value
}
