package analyze_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze"
	"github.com/routekit/routekit/route/api"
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

const login = `---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: login}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: shop}]
  authorization: {defaultAction: Deny}
`

func mustRead(manifests string) analyze.Input {
	var unread []api.Object
	loader := route.Loader{Unread: func(o *api.Custom) { unread = append(unread, o) }}
	objects, err := loader.Parse("shop.yaml", []byte(manifests))
	if err != nil {
		log.Fatal(err)
	}
	return analyze.Input{Table: route.Compile(objects, route.AssumeMissing()), Objects: append(objects, unread...)}
}

func ExampleReview() {
	renamed := strings.Replace(shop, "name: shop", "name: store", 1)

	for _, e := range analyze.Review(mustRead(shop+login), mustRead(renamed+login)).Edits {
		fmt.Println(e.Object, "is", e.Event, "from", e.Affects[0].Host, e.Affects[0].Match)
	}
	// Output:
	// SecurityPolicy/default/login is detached from shop.example.com prefix "/cart"
}

func ExampleLint() {
	renamed := strings.Replace(shop, "name: shop", "name: store", 1)

	for _, problem := range analyze.Lint(mustRead(renamed + login)) {
		fmt.Println(problem.Object, problem.Code)
	}
	// Output:
	// SecurityPolicy/default/login NoTarget
}
