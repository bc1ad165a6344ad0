package route_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// A claimer is a route, whose name gives its age, with the hostnames that it wants.
type claimer struct {
	key   api.Key
	hosts []string
}

func (c claimer) conflictsWith(d claimer) bool {
	return c.key.Kind != d.key.Kind && slices.ContainsFunc(c.hosts, func(a string) bool {
		return slices.ContainsFunc(d.hosts, func(b string) bool { _, ok := match.IntersectHosts(a, b); return ok })
	})
}

func TestHostnameConflictsAgreeWithBruteForce(t *testing.T) {
	hostnames := []string{"a.x.com", "b.x.com", "a.b.x.com", "x.com", "a.y.com", "a.org", "*.b.x.com", "*.x.com", "*.com"}
	meta := func(name string) api.ObjectMeta { return api.ObjectMeta{Namespace: "default", Name: name} }
	common := api.CommonRouteSpec{ParentRefs: []api.ParentRef{{Name: "edge"}}}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		c := route.NewCompiler()
		c.Put(&api.Gateway{Metadata: meta("edge"), Spec: api.GatewaySpec{
			GatewayClassName: "example", Listeners: []api.Listener{{Name: "http", Port: 80, Protocol: "HTTP"}},
		}})
		routes := map[string]claimer{}
		for step := range 60 {
			name := fmt.Sprint("r", random.IntN(10))
			c.Delete(routes[name].key)
			if delete(routes, name); random.IntN(4) > 0 {
				var hosts []string
				for range (random.IntN(12) + 3) / 4 {
					hosts = append(hosts, hostnames[random.IntN(min(len(hostnames), 3+step/3))]) // wildcards come late
				}
				var object api.Object = &api.HTTPRoute{Metadata: meta(name), Spec: api.HTTPRouteSpec{CommonRouteSpec: common, Hostnames: hosts}}
				if random.IntN(2) == 0 {
					object = &api.GRPCRoute{Metadata: meta(name), Spec: api.GRPCRouteSpec{CommonRouteSpec: common, Hostnames: hosts}}
				}
				if c.Put(object); hosts == nil {
					hosts = []string{""}
				}
				routes[name] = claimer{object.Key(), hosts}
			}
			table, _ := c.Compile()
			var holders []claimer
			for _, name := range slices.Sorted(maps.Keys(routes)) {
				r := routes[name]
				want := slices.ContainsFunc(holders, r.conflictsWith)
				if got := strings.Contains(fmt.Sprint(table.Status(r.key)), "HostnameConflict"); got != want {
					t.Fatalf("seed %d, step %d: %v has a conflict: %v, want %v, among %v", seed, step, r, got, want, routes)
				}
				if !want {
					holders = append(holders, r)
				}
			}
		}
	}
}
