package dataplane_test

import (
	"fmt"
	"log"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/dataplane"
)

const shop = `
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: example
  listeners: [{name: web, protocol: HTTP, port: 8080}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  hostnames: [shop.example.com]
  rules:
  - matches: [{path: {value: /cart}}]
    backendRefs: [{name: cart, port: 80, weight: 9}, {name: missing, port: 80, weight: 1}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: others}
spec:
  parentRefs: [{name: edge}]
  hostnames: ["*.example.com"]
  rules:
  - filters: [{type: RequestRedirect, requestRedirect: {hostname: example.com}}]
---
apiVersion: v1
kind: Service
metadata: {name: cart}
spec: {ports: [{port: 80}]}
`

func ExampleExport() {
	objects, err := route.Parse("shop.yaml", []byte(shop))
	if err != nil {
		log.Fatal(err)
	}
	g := dataplane.Export(route.Compile(objects).Gateway("default", "edge"))

	for _, host := range g.Ports[0].Listeners[0].Hosts {
		fmt.Printf("host %q falls back to %q\n", host.Hostname, host.Fallbacks)
		for _, rule := range host.Rules {
			fmt.Printf("  %s, prefix %q\n", rule.Source.Route, rule.Match.Path.Value)
			for _, step := range rule.Steps {
				if r := step.Redirect; r != nil {
					fmt.Printf("    %d to %s://%s:%d\n", r.Status, r.Scheme, r.Hostname, r.Port)
				}
			}
			for _, target := range rule.Targets {
				fmt.Printf("    weight %d: %s%s\n", target.Weight, target.Backend, target.Broken)
			}
		}
	}
	// Output:
	// host "shop.example.com" falls back to ["*.example.com"]
	//   HTTPRoute/default/shop, prefix "/cart"
	//     weight 9: Service/default/cart:80/http
	//     weight 1: Service/default/missing does not exist
	// host "*.example.com" falls back to []
	//   HTTPRoute/default/others, prefix ""
	//     302 to http://example.com:8080
	// host "" falls back to []
}
