package api_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

func ExampleHTTPRoute() {
	shop := &api.HTTPRoute{Metadata: api.ObjectMeta{Namespace: "shop", Name: "web"}}
	shop.Spec.ParentRefs = []api.ParentRef{{Name: "edge"}}
	shop.Spec.Rules = []api.HTTPRule{{
		BackendRefs: []api.BackendRef{{BackendRef: target.BackendRef{Name: "web", Port: 80}}},
	}}
	manifest, err := json.Marshal(shop)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n%s\n", shop.Key(), manifest)
	// Output:
	// HTTPRoute/shop/web
	// {"apiVersion":"gateway.networking.k8s.io/v1","kind":"HTTPRoute","metadata":{"name":"web","namespace":"shop"},"spec":{"parentRefs":[{"name":"edge"}],"rules":[{"backendRefs":[{"name":"web","port":80}]}]}}
}

// RateLimit is a kind of our own, for an ExtensionRef filter to name.
type RateLimit struct {
	Metadata  api.ObjectMeta
	PerSecond int
}

func (r *RateLimit) Meta() *api.ObjectMeta { return &r.Metadata }

func (r *RateLimit) Key() api.Key {
	return api.Key{Group: "example.com", Kind: "RateLimit", Namespace: r.Metadata.Namespace, Name: r.Metadata.Name}
}

func ExampleObject() {
	var object api.Object = &RateLimit{Metadata: api.ObjectMeta{Namespace: "shop", Name: "slow"}, PerSecond: 10}
	fmt.Println(object.Key())
	// Output: RateLimit/shop/slow
}
