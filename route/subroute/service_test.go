package subroute_test

import (
	"fmt"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

func knativeService(uid, latestReady string) string {
	return fmt.Sprintf(`---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: shop, namespace: ns, uid: %q}
spec: {template: {spec: {containers: [{image: shop}]}}}
status: {latestReadyRevisionName: %q}
`, uid, latestReady)
}

func revisionService(name, ports string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Service, metadata: {name: %s, namespace: ns}, spec: {ports: [%s]}}\n", name, ports)
}

func TestLifeOfAKnativeService(t *testing.T) {
	c := newCluster(t, knativeService("first", "")+revisionService("shop-00001", "{name: http2, port: 81}"))
	c.strict = true

	t.Log("no revision is ready, though its Service is there")
	c.wantSteps("Reserve: Create Service/ns/shop")
	c.wantReady("ns/shop", "False/RevisionMissing")
	want := api.OwnerRef{APIVersion: "serving.knative.dev/v1", Kind: "Service", Name: "shop", UID: "first", Controller: true}
	if got := c.service("shop").Metadata.OwnerReferences; len(got) != 1 || got[0] != want || c.plans()[0].Service == nil {
		t.Errorf("the placeholder's owners are %+v, want %+v", got, want)
	}

	t.Log("it gets ready")
	c.apply(knativeService("first", "shop-00001"))
	c.wantSteps(
		"Program: Create HTTPRoute/ns/shop.external",
		"Program: Create HTTPRoute/ns/shop.local",
		"Point: Update Service/ns/shop",
	)
	c.wantReady("ns/shop", "True")
	c.wantSplit("outer", "shop.ns.example.com", "", "ns/shop-00001:81:100")

	t.Log("its Route appears, and takes over what is there")
	c.apply(knativeRoute("ns/shop", 2021, ":v2:100") + revisionService("v2", "{port: 80}"))
	c.wantSteps("Program: Update HTTPRoute/ns/shop.external", "Program: Update HTTPRoute/ns/shop.local")
	c.wantSplit("outer", "shop.ns.example.com", "", "ns/v2:80:100")
	if plans := c.plans(); len(plans) != 1 || plans[0].Service != nil {
		t.Errorf("the plans are %+v, want the Route's alone", plans)
	}

	t.Log("a later Service of that name inherits nothing")
	delete(c.objects, c.plans()[0].Route.Key())
	c.apply(knativeService("second", "shop-00001"))
	c.wantSteps()
	c.wantReady("ns/shop", "False/NotOwned")
}

func TestRevisionPort(t *testing.T) {
	for ports, want := range map[string]int{
		"{name: https, port: 443}, {name: http, port: 80}":  80,
		"{name: https, port: 443}, {name: http2, port: 81}": 81,
		"{name: metrics, port: 9090}, {name: a, port: 81}":  81,
		"{name: a, port: 80}, {name: http, port: 8080}":     8080,
		"{port: 53, protocol: UDP}, {name: a, port: 8080}":  8080,
		"{name: https, port: 443}":                          80,
	} {
		c := newCluster(t, knativeRoute("ns/shop", 2021, ":v1:100")+revisionService("v1", ports))
		if got := c.plans()[0].HTTPRoutes[0].Spec.Rules[0].BackendRefs[0].Port; got != want {
			t.Errorf("of %s, got port %d, want %d", ports, got, want)
		}
	}
}

func TestCompilerFollowsTheRevisionOfAKnativeService(t *testing.T) {
	c := newCluster(t, knativeService("first", "shop-00001"))
	compiler := route.NewCompiler(route.AssumeMissing())
	for _, step := range []struct{ manifests, want string }{
		{installation + knativeService("first", "shop-00001"), "ns/shop-00001:80"},
		{revisionService("shop-00001", "{name: http2, port: 81}"), "ns/shop-00001:81"},
		{knativeService("first", "shop-00002"), "ns/shop-00002:80"},
	} {
		clear(c.objects)
		c.apply(step.manifests)
		compiler.Put(c.list()...)
		table, _ := compiler.Compile()
		if got := split(table, "outer", "shop.ns.example.com", ""); got[step.want] != 100 {
			t.Errorf("the split is %v, want all for %s", got, step.want)
		}
	}
}

func TestKnativeServiceLoads(t *testing.T) {
	const odd = "{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: shop}, spec: {template: {spec: {containers: TODO}}}}"
	for want, loader := range map[string]route.Loader{
		"*api.KnativeService": {},
		"*api.Custom":         {Kinds: []api.GroupKind{{Group: api.GroupKnative, Kind: "Service"}}},
	} {
		objects, err := loader.Parse("in.yaml", []byte(odd))
		if err != nil || len(objects) != 1 || fmt.Sprintf("%T", objects[0]) != want {
			t.Errorf("got %v, %v; want one %s", objects, err, want)
		}
	}
}
