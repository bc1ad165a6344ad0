package dataplane_test

import (
	"fmt"
	"testing"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/dataplane"
	"github.com/routekit/routekit/target"
)

const fleetServices = 1000

// fleet returns a Gateway with many routes, each for a host of its own.
func fleet(routes, rulesEach int) []api.Object {
	objects := []api.Object{&api.Gateway{
		Metadata: api.ObjectMeta{Namespace: "default", Name: "edge"},
		Spec:     api.GatewaySpec{Listeners: []api.Listener{{Name: "web", Protocol: "HTTP", Port: 80}}},
	}}
	for i := range fleetServices {
		objects = append(objects, &api.Service{
			Metadata: api.ObjectMeta{Namespace: "default", Name: fmt.Sprint("service-", i)},
			Spec:     api.ServiceSpec{Ports: []api.ServicePort{{Port: 80}}},
		})
	}
	for i := range routes {
		objects = append(objects, fleetRoute(fmt.Sprint("route-", i), fmt.Sprintf("host-%d.example.com", i), rulesEach, i))
	}
	return objects
}

func fleetRoute(name, hostname string, rules, firstService int) *api.HTTPRoute {
	r := &api.HTTPRoute{Metadata: api.ObjectMeta{Namespace: "default", Name: name}}
	r.Spec.ParentRefs, r.Spec.Hostnames = []api.ParentRef{{Name: "edge"}}, []string{hostname}
	for i := range rules {
		r.Spec.Rules = append(r.Spec.Rules, api.HTTPRule{
			Matches:     []match.HTTP{{Path: match.Path{Value: fmt.Sprint("/api/part-", i)}}},
			BackendRefs: []api.BackendRef{{BackendRef: target.BackendRef{Name: fmt.Sprint("service-", (firstService+i)%fleetServices), Port: 80}}},
		})
	}
	return r
}

// Benchmark100kRules sets exporting beside compiling, whole and after one change.
func Benchmark100kRules(b *testing.B) {
	objects := fleet(10_000, 10)
	b.Run("compile", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			route.Compile(objects)
		}
	})
	b.Run("export", func(b *testing.B) {
		b.ReportAllocs()
		g := route.Compile(objects).Gateway("default", "edge")
		for b.Loop() {
			dataplane.Export(g)
		}
	})
	for _, name := range []string{"change", "change+export"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			var compiler route.Compiler
			var exporter dataplane.Exporter
			apply := func(changed ...api.Object) {
				compiler.Put(changed...)
				if table, _ := compiler.Compile(); name != "change" {
					exporter.Export(table.Gateway("default", "edge"))
				}
			}
			apply(objects...)
			versions := []api.Object{fleetRoute("route-7", "host-7.example.com", 10, 1), fleetRoute("route-7", "host-7.example.com", 10, 2)}
			for i := 0; b.Loop(); i++ {
				apply(versions[i%2])
			}
		})
	}
}
