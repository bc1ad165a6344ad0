package route_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

func ExampleParse() {
	_, err := route.Parse("shop.yaml", []byte(`
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  hostname: [shop.example.com]
  rules:
  - backendRefs: [{name: web, port: "80"}]
`))
	if problems, ok := errors.AsType[api.Problems](err); ok {
		for _, p := range problems {
			fmt.Printf("%s:%d:%d: %s\n", p.File, p.Line, p.Column, p.Message)
		}
	}
	// Output:
	// shop.yaml:6:3: spec.hostname: unknown field; did you mean "hostnames"?
	// shop.yaml:8:37: spec.rules[0].backendRefs[0].port: must be a number, not a string; remove the quotes
}

func ExampleLoader() {
	loader := route.Loader{
		Namespace: "shop",
		Vars:      func(name string) (string, bool) { return "canary", name == "TRACK" },
		Warn:      func(p api.Problem) { fmt.Println(p.Code, p.Field) },
	}
	objects, err := loader.Parse("canary.yaml", []byte(`
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: web-${TRACK}
spec:
  rules:
  - matches: [{cookies: [{name: beta, value: "1"}]}]
`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(objects[0].Key())
	// Output:
	// Proposed spec.rules[0].matches[0].cookies
	// HTTPRoute/shop/web-canary
}

func ExampleFromKubernetes() {
	// A *gatewayv1.HTTPRoute or an *unstructured.Unstructured works the same.
	object, err := route.FromKubernetes(map[string]any{
		"apiVersion": "gateway.networking.k8s.io/v1",
		"kind":       "HTTPRoute",
		"metadata":   map[string]any{"namespace": "shop", "name": "web"},
		"spec":       map[string]any{"fieldOfANewerRelease": true},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(object.Key(), object.(*api.HTTPRoute).Spec.Rules[0].Matches[0].Path.Value)
	// Output: HTTPRoute/shop/web /
}
