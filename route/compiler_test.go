package route_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

const controller = "example.com/ours"

func TestIncrementalEqualsFresh(t *testing.T) {
	cert := newIdentity(t, "a.example.com")
	modes := [][]route.Option{nil, {route.AssumeMissing(), route.AllowExternalNames()}, {route.WithControllerName(controller)}}
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := world{rand.New(rand.NewPCG(seed, 0)), t, cert}
			draw := w.object
			if seed%2 == 1 {
				draw = w.oddObject
			}
			options := modes[seed%3]
			if seed >= 9 {
				options = append(slices.Clip(options), route.ShareHostnames())
			}
			walkChanges(t, w, draw, options)
		})
	}
}

// walkChanges puts and deletes objects beside a few that nothing refers to.
// Those must go on serving, whatever the others are.
func walkChanges(t *testing.T, w world, draw func() api.Object, opts []route.Option) {
	c := route.NewCompiler(opts...)
	objects := map[api.Key]api.Object{}
	for _, object := range w.bystanders() {
		c.Put(object)
		objects[object.Key()] = object
	}
	known := map[api.Key]bool{}
	previous, _ := c.Compile()
	previousText := dumpTable(t, previous)
	older, olderText := previous, previousText
	for step := range 120 {
		reader := make(chan string, 1)
		go func() { reader <- dumpTable(t, older) }()
		for range 1 + w.IntN(3) {
			if object := draw(); w.IntN(4) == 0 {
				c.Delete(object.Key())
				delete(objects, object.Key())
			} else {
				c.Put(object)
				objects[object.Key()], known[object.Key()] = object, true
			}
		}
		table, changed := c.Compile()
		if now := <-reader; now != olderText {
			t.Fatalf("by step %d an earlier table changed:\n%s", step, cmp.Diff(olderText, now))
		}
		if o, _ := table.Gateway("calm", "edge").Outcome(80, request("http://calm.test/"), ""); o.Backend != "calm/web:80" {
			t.Fatalf("step %d: the bystander's outcome is %+v", step, o)
		}
		fresh := route.Compile(slices.Collect(maps.Values(objects)), opts...) // in the map's random order
		text := dumpTable(t, table)
		if want := dumpTable(t, fresh); text != want {
			t.Fatalf("step %d: table (-fresh +incremental):\n%s", step, cmp.Diff(want, text))
		}

		for _, r := range table.Routes() {
			known[r.Key] = true
		}
		for _, g := range table.Gateways() {
			known[g.Key] = true
		}
		var want []api.Key
		for _, key := range slices.SortedFunc(maps.Keys(known), api.Key.Compare) {
			if !reflect.DeepEqual(fresh.Status(key), table.Status(key)) {
				t.Fatalf("step %d: status of %s (-fresh +incremental):\n%s", step, key, cmp.Diff(fresh.Status(key), table.Status(key)))
			}
			if !reflect.DeepEqual(previous.Status(key), table.Status(key)) {
				want = append(want, key)
			}
		}
		if !slices.Equal(changed, want) {
			t.Fatalf("step %d: changed = %v, want %v", step, changed, want)
		}
		older, olderText, previous, previousText = previous, previousText, table, text
	}
}

// dumpTable writes out all that a table shows of its routing.
func dumpTable(t *testing.T, table *route.Table) string {
	var b strings.Builder
	fmt.Fprintln(&b, table.Assumptions())
	fmt.Fprintln(&b, api.Problems(table.Problems()).Error())
	for _, r := range table.Routes() {
		for _, p := range r.Parents() {
			fmt.Fprintln(&b, r.Key, p.Gateway, p.Accepted, p.Hostnames)
		}
	}
	for _, g := range table.Gateways() {
		fmt.Fprintln(&b, g.Key, g.Addresses)
		for _, l := range g.Listeners() {
			fmt.Fprintln(&b, g.Key, l.Parent, l.Name, l.Port, l.Protocol, l.Hostname, l.Programmed, len(l.Filters()), l.Err())
			for e := range l.Entries() {
				fmt.Fprintln(&b, " ", e.Host, e.Pattern, e.Match, l.ForcesHTTPS(e.Value.Route), dumpRule(g, e.Value))
			}
			for e := range l.ConnEntries() {
				fmt.Fprintln(&b, " ", e.Host, e.Source, e.Match, dumpRule(g, e.Value))
			}
		}
		for i, target := range []string{"http://a.example.com/a", "https://b.example.com/"} {
			port := []int{80, 443}[i]
			outcome, err := g.Outcome(port, request(target), "")
			d := g.Decide(context.Background(), port, request(target), route.Env{Authorizer: consent{}, Rand: func(int) int { return 0 }})
			why := g.Explain(port, request(target))
			if err != nil || json.NewEncoder(&b).Encode([]any{outcome, d.SessionScope, d.Retry, why}) != nil {
				t.Error("cannot write the outcome: ", err)
			}
			checkWinners(t, g.Match(port, request(target)), d, why)
		}
		for _, protocol := range []string{"TCP", "UDP", "TLS"} {
			port, conn := 53, &match.Conn{Protocol: protocol, Source: netip.MustParseAddr("192.0.2.1"), SNI: "a.example.com"}
			if protocol == "TLS" {
				port = 443
			}
			d := g.DecideConn(port, conn, route.Env{Rand: func(int) int { return 0 }})
			why := g.ExplainConn(port, conn)
			if err := json.NewEncoder(&b).Encode([]any{g.ConnOutcome(port, conn), d.TLS != nil, why}); err != nil {
				t.Error("cannot write the outcome: ", err)
			}
			checkWinners(t, g.MatchConn(port, conn), d, why)
		}
	}
	return b.String()
}

type consent struct{}

func (consent) Authorize(context.Context, *filter.AuthRequest) (filter.Verdict, error) {
	return filter.Verdict{Allow: true}, nil
}

// checkWinners holds Match, Decide and Explain to one rule.
func checkWinners(t *testing.T, rule *route.Rule, d route.Decision, why route.Explanation) {
	var want, explained []string
	if rule != nil {
		want = append(want, fmt.Sprint(rule.Route.Key, rule.Index))
	}
	for _, c := range why.Candidates {
		if c.Result == route.Won {
			explained = append(explained, fmt.Sprint(c.Route, " ", c.Rule))
		}
	}
	if d.Rule != rule || !slices.Equal(explained, want) || (why.Reason == "") != (rule != nil) || (d.Answer == nil) == (d.Backend == nil) {
		t.Errorf("Match gives %v, Explain %v (%q), and Decide %+v", want, explained, why.Reason, d)
	}
}

func dumpRule(g *route.Gateway, rule *route.Rule) string {
	text := fmt.Sprint(rule.Route.Key, rule.Route.Object.Meta().Generation, rule.Index, rule.Err())
	for i := range rule.Backends {
		backend := &rule.Backends[i]
		config, err := g.BackendTLS(backend)
		text += fmt.Sprint(" ", backend.Ref(), backend.ServicePort(), backend.Err(), err, new(route.State).Budget(backend) != nil)
		if config != nil {
			text += fmt.Sprint(" ", config.ServerName, len(config.Certificates))
		}
	}
	return text
}

func TestCompilerRedoesOnlyWhatIsTouched(t *testing.T) {
	var compiled []string // the routes whose rule was compiled
	c := route.NewCompiler(route.WithMatcher("Spy", func(name string) (match.Func, error) {
		compiled = append(compiled, name)
		return func(match.Request) bool { return true }, nil
	}))
	spied := func(name, namespace, backend string) api.Object {
		return build(t, "HTTPRoute", "name: "+name+", namespace: "+namespace,
			"spec: {parentRefs: [{name: edge, namespace: default}], rules: [{matches: [{extension: {type: Spy, value: %s}}], backendRefs: [%s]}]}", name, backend)
	}
	const listener = "{name: tls, port: %d, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}, allowedRoutes: {namespaces: {from: Selector, selector: {}}}}"
	cert := newIdentity(t, "a.test")
	policy := func(generation string) api.Object {
		return build(t, "BackendTLSPolicy", "name: p, generation: "+generation,
			`spec: {targetRefs: [{group: "", kind: Service, name: b}], validation: {hostname: b.test, wellKnownCACertificates: System}}`)
	}
	tests := []struct {
		name              string
		put               []api.Object
		compiled, changed string
	}{
		{"everything", []api.Object{
			edge(t, fmt.Sprintf(listener, 443)), build(t, "Namespace", "name: default", "spec: {}"),
			spied("a", "default", "{name: a, port: 80}"), spied("b", "default", "{name: b, port: 80}"),
			spied("guest", "team", "{name: b, namespace: default, port: 80}"),
		}, "[a b guest]", "[Gateway/default/edge HTTPRoute/default/a HTTPRoute/default/b HTTPRoute/team/guest]"},
		{"nothing", nil, "[]", "[]"},
		{"a Service", []api.Object{service(t, "a")}, "[a]", "[HTTPRoute/default/a]"},
		{"a Service that is not permitted", []api.Object{service(t, "b")}, "[b]", "[HTTPRoute/default/b]"},
		{"an unused Service", []api.Object{service(t, "c")}, "[]", "[]"},
		{"a Secret", []api.Object{cert.secret("cert")}, "[]", "[Gateway/default/edge]"},
		{"a Namespace", []api.Object{build(t, "Namespace", "name: team", "spec: {}")}, "[guest]", "[Gateway/default/edge HTTPRoute/team/guest]"},
		{"a grant", []api.Object{build(t, "ReferenceGrant", "name: g",
			`spec: {from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: team}], to: [{group: "", kind: Service}]}`)},
			"[guest]", "[HTTPRoute/team/guest]"},
		{"a policy", []api.Object{policy("1")}, "[b guest]", "[BackendTLSPolicy/default/p]"},
		{"a policy, with the same effect", []api.Object{policy("2")}, "[]", "[BackendTLSPolicy/default/p]"},
		{"a route, as it was", []api.Object{spied("a", "default", "{name: a, port: 80}")}, "[a]", "[]"},
		{"the Gateway, as it was", []api.Object{edge(t, fmt.Sprintf(listener, 443))}, "[]", "[]"},
		{"a listener", []api.Object{edge(t, fmt.Sprintf(listener, 8443))}, "[a b guest]", "[]"},
	}
	for _, test := range tests {
		compiled = nil
		c.Put(test.put...)
		_, changed := c.Compile()
		if fmt.Sprint(compiled) != test.compiled || fmt.Sprint(changed) != test.changed {
			t.Errorf("putting %s compiled %v and changed %v, want %s and %s", test.name, compiled, changed, test.compiled, test.changed)
		}
	}
}

func TestPodChurnCompilesNothing(t *testing.T) {
	c := route.NewCompiler()
	c.Put(edge(t, plainListener), service(t, "web"), onEdge(t, "HTTPRoute", "r", "{backendRefs: [{name: web, port: 80}]}"))
	before, _ := c.Compile()
	slice := endpoints(t, "web", "192.0.2.1")
	c.Put(slice)
	c.Delete(slice.Key())
	if after, changed := c.Compile(); after != before || changed != nil {
		t.Errorf("an EndpointSlice gave a new table, and changed %v", changed)
	}
}

func TestDisplacedRoutesComeBackInTurn(t *testing.T) {
	aged := func(kind, name string, year int, hosts string) api.Object {
		return build(t, kind, fmt.Sprintf(`name: %s, creationTimestamp: "%d-01-01T00:00:00Z"`, name, year),
			"spec: {parentRefs: [{name: edge}], hostnames: [%s], rules: [{}]}", hosts)
	}
	first := aged("HTTPRoute", "first", 2020, "a.test")
	second := aged("GRPCRoute", "second", 2021, "a.test, b.test")
	third := aged("HTTPRoute", "third", 2022, "b.test")
	c := route.NewCompiler()
	check := func(want string) {
		t.Helper()
		table, _ := c.Compile()
		if got := brief(routeConditions(table, second), "Accepted") + " " + brief(routeConditions(table, third), "Accepted"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	c.Put(edge(t, plainListener), third, second, first)
	check("False/HostnameConflict True/Accepted")
	c.Delete(first.Key())
	check("True/Accepted False/HostnameConflict")
	c.Put(first)
	check("False/HostnameConflict True/Accepted")
}

func BenchmarkChangeOneRoute(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n, " routes"), func(b *testing.B) {
			rules := strings.Repeat("{matches: [{path: {value: /p}}], backendRefs: [{name: web, port: 80}]},", 10)
			template := onEdge(b, "HTTPRoute", "r", rules).(*api.HTTPRoute)
			for i := range template.Spec.Rules {
				template.Spec.Rules[i].Matches[0].Path.Value += fmt.Sprint(i)
			}
			c := route.NewCompiler()
			c.Put(edge(b, plainListener), service(b, "web"))
			routes := make([]api.HTTPRoute, n)
			for i := range routes {
				routes[i] = *template
				routes[i].Metadata.Name, routes[i].Spec.Hostnames = fmt.Sprint("r", i), []string{fmt.Sprintf("h%d.test", i)}
				c.Put(&routes[i])
			}
			c.Compile()
			for i := 0; b.Loop(); i++ {
				next := routes[i*7919%n]
				next.Metadata.Generation = int64(i + 1)
				c.Put(&next)
				if _, changed := c.Compile(); len(changed) != 1 {
					b.Fatalf("changed = %v, want one route", changed)
				}
			}
		})
	}
}
