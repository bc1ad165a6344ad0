package route_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// The twin of each listener is a Gateway that has no other, and so shares nothing.
func TestListenersHoldWhatTheyWouldAlone(t *testing.T) {
	listeners := []string{
		"{name: a, port: 80, protocol: HTTP}",
		"{name: b, port: 81, protocol: HTTP}",
		"{name: c, port: 82, protocol: HTTP}",
		`{name: d, port: 80, protocol: HTTP, hostname: "*.example.com"}`,
		`{name: e, port: 81, protocol: HTTP, hostname: "*.example.com"}`,
		"{name: f, port: 83, protocol: HTTP, allowedRoutes: {kinds: [{kind: HTTPRoute}]}}",
		"{name: g, port: 84, protocol: TCP}",
	}
	var alone []api.Object
	for _, l := range listeners {
		alone = append(alone, edge(t, l))
	}
	for seed := range uint64(30) {
		w := world{Rand: rand.New(rand.NewPCG(seed, 2)), t: t}
		c := route.NewCompiler()
		c.Put(edge(t, strings.Join(listeners, ", ")))
		routes := map[api.Key]api.Object{}
		for step := range 25 {
			for range 1 + w.IntN(2) {
				if r := w.edgeRoute(); w.IntN(5) == 0 {
					c.Delete(r.Key())
					delete(routes, r.Key())
				} else {
					c.Put(r)
					routes[r.Key()] = r
				}
			}
			table, _ := c.Compile()
			for i, gateway := range alone {
				want := edgeOf(append(slices.Collect(maps.Values(routes)), gateway)).Listeners()[0]
				got := table.Gateway("default", "edge").Listeners()[i]
				if diff := cmp.Diff(entriesOf(want), entriesOf(got)); diff != "" {
					t.Fatalf("seed %d, step %d: listener %s (-alone +among others):\n%s", seed, step, got.Name, diff)
				}
			}
		}
	}
}

// edgeRoute draws a route that most often names all listeners of default/edge.
func (w world) edgeRoute() api.Object {
	kind := w.one("HTTPRoute", "HTTPRoute", "HTTPRoute", "GRPCRoute", "TCPRoute")
	parents, hostnames := "{name: edge}", ""
	if w.IntN(4) == 0 {
		sections := w.Perm(7)
		parents = w.some(3, func(i int) string { return fmt.Sprintf("{name: edge, sectionName: %c}", 'a'+sections[i]) })
	}
	if kind != "TCPRoute" {
		hostnames = "hostnames: [" + w.some(2, func(int) string { return w.host() }) + "],"
	}
	return build(w.t, kind, "name: "+w.one("r1", "r2", "r3"), "spec: {parentRefs: [%s], %s rules: [%s]}", parents, hostnames, w.rule(kind))
}

func entriesOf(l *route.Listener) (list []string) {
	for e := range l.Entries() {
		list = append(list, fmt.Sprint(e.Host, " ", e.Pattern, " ", e.Value.Route.Key))
	}
	for e := range l.ConnEntries() {
		list = append(list, fmt.Sprint(e.Source, " ", e.Value.Route.Key))
	}
	return list
}
