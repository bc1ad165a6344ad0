package analyze_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze"
)

const shop = `
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge, sectionName: https}]
  hostnames: [shop.example.com]
  rules:
  - matches: [{path: {type: PathPrefix, value: /cart}}]
    backendRefs: [{name: cart, port: 80}]
  - matches: [{path: {type: PathPrefix, value: /cart/}}]
    backendRefs: [{name: cart-v2, port: 80}]
`

func mustCompile(manifests string) *route.Table {
	objects, err := route.Parse("shop.yaml", []byte(manifests))
	if err != nil {
		log.Fatal(err)
	}
	return route.Compile(objects, route.AssumeMissing())
}

func ExampleCheck() {
	for _, problem := range analyze.Check(mustCompile(shop)) {
		fmt.Println(problem)
	}
	// Output:
	// shop.yaml:11: HTTPRoute/default/shop: rule 1 can never win: all its traffic goes to HTTPRoute/default/shop rule 0 (shop.yaml:9, comes first)
}

func ExampleDiff() {
	edited := strings.Replace(shop, "PathPrefix", "Exact", 1)

	report := analyze.Diff(mustCompile(shop), mustCompile(edited))
	for _, c := range report.Changes {
		fmt.Println(c.Request.URL, c.Old.Backend, "->", c.New.Backend)
	}
	// Output:
	// https://shop.example.com/cart/x default/cart:80 -> default/cart-v2:80
}
