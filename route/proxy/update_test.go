package proxy_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/proxy"
)

func TestAssumptionsAreRefused(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("web", say("old"))
	r.options = []route.Option{route.AssumeMissing()}
	r.loadRules("{" + to("web") + "}")
	err := r.Update(r.compile(gateway(httpListener), onEdge("HTTPRoute", "{"+to("missing")+"}")))
	if err == nil || !strings.Contains(err.Error(), "assumptions") || !strings.Contains(err.Error(), "missing") {
		t.Errorf("Update gave %v; want a refusal that names the Service", err)
	}
	r.get("/").want(t, "200 old")
}

func TestReloadsDropNoRequest(t *testing.T) {
	server, inner := newCert(t, "shop.test"), newCert(t, "inner.test")
	secure, _ := serveHTTPS(t, inner)
	r := newRig(t, proxy.Config{})
	r.backend("even", say("plain"))
	r.service("odd", "", secure)
	r.fixed = append(r.fixed, server.manifests(), inner.manifests(), tlsPolicy("odd", "inner.test", "inner.test"))
	load := func(i int) {
		listeners := fmt.Sprintf("%s, %s, {name: fickle, port: %d, protocol: HTTP}", httpListener, httpsListener("shop.test", 443), 1000+i%3)
		r.load(gateway(listeners), onEdge("HTTPRoute", "{"+to([]string{"even", "odd"}[i%2])+"}"))
	}
	load(0)

	var wg sync.WaitGroup
	served := make(chan struct{})
	ctx, stop := context.WithCancel(t.Context())
	defer wg.Wait()
	defer stop()
	for client, url := range map[*http.Client]string{
		r.client:      "http://shop.test/",
		r.h2cClient(): "http://shop.test/",
		r.newClient(&http.Transport{DisableKeepAlives: true}):                                    "http://shop.test/",
		r.newClient(&http.Transport{TLSClientConfig: trusting(server), ForceAttemptHTTP2: true}): "https://shop.test/",
	} {
		for range 2 {
			wg.Go(func() {
				for ctx.Err() == nil {
					// A client does not repeat a POST by itself.
					if got := read(client.Post(url, "text/plain", strings.NewReader("x"))); !strings.HasPrefix(got.text, "200") {
						t.Errorf("%s: %s", url, got.text)
					}
					select {
					case served <- struct{}{}:
					default:
					}
				}
			})
		}
	}
	for i := range 100 {
		load(i + 1)
		receive(t, served)
		receive(t, served)
	}
}

// gate returns a backend that reports each request, and answers it on release.
func gate() (h http.HandlerFunc, arrived <-chan struct{}, release func()) {
	in, open := make(chan struct{}, 100), make(chan struct{})
	return func(w http.ResponseWriter, r *http.Request) {
		in <- struct{}{}
		select {
		case <-open:
			fmt.Fprint(w, "done")
		case <-r.Context().Done():
		}
	}, in, func() { close(open) }
}

func TestPortChangesProtocol(t *testing.T) {
	slow, arrived, release := gate()
	r := newRig(t, proxy.Config{})
	r.backend("web", slow)
	r.service("db", "", serveTCP(t, greeter("hello")))
	r.loadRules("{" + to("web") + "}")
	address := r.addr("tcp", 80)
	web := dial(t, "tcp", address)
	fmt.Fprint(web, "GET / HTTP/1.1\r\nHost: a\r\n\r\n")
	receive(t, arrived)

	r.load(gateway(tcpListener), onEdge("TCPRoute", "{"+to("db")+"}"))
	db := dial(t, "tcp", address)
	wantRead(t, db, "hello")
	release()
	read(http.ReadResponse(bufio.NewReader(web), nil)).want(t, "200 done")
	wantClosed(t, web)

	r.load()
	fmt.Fprint(db, "still here")
	wantRead(t, db, "still here")
}

// A countedListener notes that it was closed.
type countedListener struct {
	net.Listener
	open *atomic.Int64
}

func (l countedListener) Close() error {
	l.open.Add(-1)
	return l.Listener.Close()
}

func TestListenErrors(t *testing.T) {
	var open atomic.Int64
	errBusy := errors.New("busy")
	busy := "127.0.0.2:80"
	p := proxy.New(proxy.Config{
		Addresses: func(g *route.Gateway) []string {
			return map[string][]string{"old": {"127.0.0.1", "127.0.0.2"}, "new": {"127.0.0.1"}}[g.Name]
		},
		Listen: func(_ context.Context, network, address string) (net.Listener, error) {
			if address == busy {
				return nil, errBusy
			}
			open.Add(1)
			l, err := net.Listen(network, "127.0.0.1:0")
			return countedListener{l, &open}, err
		},
	})
	named := func(name string) string { return strings.Replace(gateway(httpListener), "edge", name, 1) }
	older, newer := named("old, creationTimestamp: '2020-01-01T00:00:00Z'"), named("new")
	update := func(wantOpen int64, wantErr string, manifests ...string) error {
		t.Helper()
		err := p.Update(route.Compile(parse(t, manifests...)))
		if fmt.Sprint(err) != wantErr || open.Load() != wantOpen {
			t.Errorf("%d ports open, error %v; want %d, %s", open.Load(), err, wantOpen, wantErr)
		}
		return err
	}

	err := update(1, "Gateway/default/old: cannot open tcp port 80: busy\n"+
		"Gateway/default/new: cannot open tcp port 80: 127.0.0.1:80 is taken by Gateway/default/old", older, newer, named("unserved"))
	if le, ok := errors.AsType[*proxy.ListenError](err); !ok || le.Address != "127.0.0.2" || !errors.Is(err, errBusy) {
		t.Errorf("the first ListenError is %#v", le)
	}
	busy = ""
	_ = update(2, "<nil>", older)
	_ = update(1, "<nil>", newer)
	_ = update(2, "Gateway/default/old: cannot open tcp port 80: 127.0.0.1:80 is taken by Gateway/default/new", older, newer)
	if err := p.Shutdown(t.Context()); err != nil {
		t.Error(err)
	}
	_ = update(0, "proxy: shut down", older)
}

// Rand is called between finding the table and finding the endpoint. There the
// table moves on to another Service, and the old one's endpoints go.
func TestEndpointsMayGoWithTheirTable(t *testing.T) {
	both := func(name string) string {
		return fmt.Sprintf("{backendRefs: [{name: %[1]s, port: 80}, {name: %[1]s, port: 80}]}", name)
	}
	for kind, listener := range map[string]string{"HTTPRoute": httpListener, "TCPRoute": tcpListener} {
		var move func()
		r := newRig(t, proxy.Config{Rand: func(int) int { move(); return 0 }})
		r.backend("old", say("old"))
		r.backend("new", say("new"))
		next := r.compile(gateway(listener), onEdge(kind, both("new")))
		move = sync.OnceFunc(func() {
			if err := r.Update(next); err != nil {
				t.Error(err)
			}
			r.state.Endpoints.Delete("default", "old0")
		})
		r.load(gateway(listener), onEdge(kind, both("old")))
		r.get("/").want(t, "200 new")
	}
}
