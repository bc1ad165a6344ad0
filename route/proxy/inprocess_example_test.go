package proxy_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/proxy"
	"github.com/routekit/routekit/target"
)

const routesToHandlers = `
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - matches: [{path: {type: PathPrefix, value: /api}}]
    filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /v2}}}]
    backendRefs: [{name: cart, port: 80}]
---
{apiVersion: v1, kind: Service, metadata: {name: cart}, spec: {ports: [{port: 80}]}}
`

// A service routes to its own handlers, with no socket and no EndpointSlice.
func Example_handlersAsBackends() {
	objects, err := route.Parse("shop.yaml", []byte(routesToHandlers))
	if err != nil {
		log.Fatal(err)
	}
	cart := http.NewServeMux()
	cart.HandleFunc("/v2/cart/{id}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "cart ", r.PathValue("id"))
	})

	handlers := map[string]http.Handler{"default/cart:80": cart}
	p := proxy.New(proxy.Config{
		BackendHandler: func(backend target.BackendRef) http.Handler { return handlers[backend.String()] },
	})
	if err := p.Update(route.Compile(objects)); err != nil {
		log.Fatal(err)
	}
	shop := p.Handler("default", "edge", 80)

	for _, path := range []string{"/api/cart/7", "/v2/cart/7"} {
		w := httptest.NewRecorder()
		shop.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		fmt.Printf("%s: %d %q\n", path, w.Code, w.Body)
	}
	// Output:
	// /api/cart/7: 200 "cart 7"
	// /v2/cart/7: 404 ""
}
