package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"strings"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/proxy"
)

const endpointSlice = `
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: app-0, labels: {kubernetes.io/service-name: app-0}}
addressType: %s
endpoints: [{addresses: [%q]}]
ports: [{port: %d}]
`

// enterProxies has each proxy's handler fetch 1 KiB over loopback. The backend is
// in this process, so its time is in both contenders'.
func (z size) enterProxies(f *field) error {
	page := strings.Repeat("x", 1<<10)
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) }))
	f.cleanup(backend.Close)
	endpoint := netip.MustParseAddrPort(backend.Listener.Addr().String())

	w := pathsWorkload()
	w.rules = w.rules[:rulesInRoute]
	ours, err := newProxy(httpObjects(w.rules), endpoint)
	if err != nil {
		return err
	}
	f.cleanup(func() { _ = ours.Shutdown(context.Background()) }) // nothing is in flight

	transport := &http.Transport{DisableCompression: true}
	f.cleanup(transport.CloseIdleConnections)
	theirs := &httputil.ReverseProxy{Transport: transport, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: "http", Host: endpoint.String()})
		r.SetXForwarded()
	}}

	requests, _ := w.requests(z.requests)
	q := newQuiz(requests, make([]int, len(requests))) // there is one backend, number 0
	enterHandler := func(name string, h http.Handler) error {
		return enter(f, name, q, func(r *http.Request) *httptest.ResponseRecorder {
			response := httptest.NewRecorder()
			h.ServeHTTP(response, r)
			return response
		}, func(response *httptest.ResponseRecorder) int {
			if response.Code != http.StatusOK || response.Body.String() != page {
				return -1
			}
			return 0
		})
	}
	return errors.Join(enterHandler(routekit, ours.Handler(namespace, "edge", 80)), enterHandler(bareProxy, theirs))
}

// newProxy returns a proxy for objects whose first Service has one endpoint.
func newProxy(objects []api.Object, endpoint netip.AddrPort) (*proxy.Proxy, error) {
	family := "IPv4"
	if endpoint.Addr().Is6() {
		family = "IPv6"
	}
	slices, err := route.Parse("endpoints.yaml", fmt.Appendf(nil, endpointSlice, family, endpoint.Addr(), endpoint.Port()))
	if err != nil {
		return nil, err
	}
	state := new(route.State)
	state.PutEndpoints(slices[0].(*api.EndpointSlice))
	p := proxy.New(proxy.Config{State: state})
	return p, p.Update(route.Compile(objects))
}
