// Hello is the smallest program that routes a request.
package main

import (
	"fmt"
	"log"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
)

const manifest = `
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - backendRefs: [{name: web, port: 80}]
  - matches: [{path: {type: PathPrefix, value: /cart}}]
    backendRefs: [{name: cart, port: 80}]
`

func main() {
	objects, err := route.Parse("shop.yaml", []byte(manifest))
	if err != nil {
		log.Fatal(err)
	}
	// The manifest has no Gateway and no Services, so assume them.
	gateway := route.Compile(objects, route.AssumeMissing()).Gateway("default", "edge")

	req := match.Request{Method: "GET", Host: "shop.example.com", Path: "/cart/7"} // or match.FromHTTP(r)
	rule := gateway.Match(80, &req)
	fmt.Println(rule.Route.Name, rule.Index, rule.Backends[0].Ref()) // shop 1 default/cart:80
}
