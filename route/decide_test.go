package route_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

func endpoints(t testing.TB, serviceName, address string) *api.EndpointSlice {
	t.Helper()
	return build(t, "EndpointSlice", fmt.Sprintf("name: %s-1, labels: {kubernetes.io/service-name: %s}", serviceName, serviceName),
		"addressType: IPv4, ports: [{name: main, port: 8080}], endpoints: [{addresses: [%s]}]", address).(*api.EndpointSlice)
}

// fate spells a decision as its backend or its status.
func fate(d route.Decision) string {
	if d.Answer != nil {
		return fmt.Sprint(d.Answer.Status)
	}
	return d.Backend.Ref().String()
}

func drawing(k int) route.Env {
	return route.Env{Rand: func(n int) int { return k % n }}
}

func TestHotPathsDoNotAllocate(t *testing.T) {
	g := edgeOf([]api.Object{
		edge(t, `{name: any, port: 80, protocol: HTTP}, {name: wild, port: 80, protocol: HTTP, hostname: "*.test"}, {name: tcp, port: 5432, protocol: TCP}`),
		service(t, "a"), service(t, "b"),
		onEdge(t, "HTTPRoute", "web", `{matches: [{path: {value: /cart}, headers: [{name: x-env, value: prod}], queryParams: [{name: v, value: "2"}], cookies: [{name: beta, value: "1"}]}],
			backendRefs: [{name: a, port: 80, weight: 3}, {name: b, port: 80}], retry: {attempts: 2}, timeouts: {request: 1s}}`),
		onEdge(t, "TCPRoute", "db", "{matches: [{sourceAddresses: [{value: 192.0.2.0/24}]}], backendRefs: [{name: a, port: 80}]}"),
	})
	r := httptest.NewRequest("", "http://shop.test:80/cart/a%20b?x=1&v=2", nil)
	r.Header.Set("X-Env", "prod")
	r.Header.Set("Cookie", "a=b; beta=1")
	env := route.Env{State: new(route.State)}
	for name, routes := range map[string]func() bool{
		"Match": func() bool {
			req := match.FromHTTP(r)
			return g.Match(80, &req) != nil
		},
		"Decide": func() bool {
			req := match.FromHTTP(r)
			return g.Decide(context.Background(), 80, &req, env).Backend != nil
		},
		"MatchConn": func() bool {
			return g.MatchConn(5432, &match.Conn{Protocol: "TCP", Source: netip.AddrFrom4([4]byte{192, 0, 2, 1})}) != nil
		},
		"DecideConn": func() bool {
			return g.DecideConn(5432, &match.Conn{Protocol: "TCP", Source: netip.AddrFrom4([4]byte{192, 0, 2, 1})}, env).Backend != nil
		},
	} {
		if !routes() {
			t.Errorf("%s finds no route", name)
		}
		if n := testing.AllocsPerRun(100, func() { routes() }); n != 0 {
			t.Errorf("%s allocates %v times, want 0", name, n)
		}
	}
}

func TestDecideDrawsByWeight(t *testing.T) {
	g := edgeOf([]api.Object{edge(t, plainListener), service(t, "a"), service(t, "b"), service(t, "copy"), onEdge(t, "HTTPRoute", "r", `{
		filters: [{type: RequestMirror, requestMirror: {backendRef: {name: copy, port: 80}, fraction: {numerator: 1, denominator: 5}}}],
		backendRefs: [{name: a, port: 80, weight: 6}, {name: copy, port: 80, weight: 0}, {name: b, port: 80, weight: 3}, {name: gone, port: 80}]}`)})
	got := map[string]int{}
	for k := range 10 {
		d := g.Decide(t.Context(), 80, request("/"), drawing(k))
		got[fate(d)]++
		for _, m := range d.Mirrors {
			got["mirrored to "+m.Ref().String()]++
		}
	}
	want := map[string]int{"default/a:80": 6, "default/b:80": 3, "500": 1, "mirrored to default/copy:80": 2}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("ten draws (-want +got):\n%s", diff)
	}
}

func TestSessionBeatsWeights(t *testing.T) {
	const backends = "backendRefs: [{name: old, port: 80, weight: 0}, {name: new, port: 80}]"
	policy := build(t, "XBackendTrafficPolicy", "name: p", `spec: {targetRefs: [{group: "", kind: Service, name: old}], sessionPersistence: {}}`)
	for name, objects := range map[string][]api.Object{
		"rule":   {onEdge(t, "HTTPRoute", "r", "{sessionPersistence: {}, "+backends+"}")},
		"policy": {onEdge(t, "HTTPRoute", "r", "{"+backends+"}"), policy},
	} {
		t.Run(name, func(t *testing.T) {
			objects = append(objects, edge(t, plainListener), service(t, "old"), service(t, "new"))
			env := route.Env{State: new(route.State)}
			env.State.PutEndpoints(endpoints(t, "old", "192.0.2.1"))

			// The session begins while all traffic still goes to old.
			earlier := *objects[0].(*api.HTTPRoute)
			earlier.Spec.Rules = []api.HTTPRule{earlier.Spec.Rules[0]}
			earlier.Spec.Rules[0].BackendRefs = []api.BackendRef{{BackendRef: target.BackendRef{Name: "old", Port: 80}}}
			first := edgeOf(append(objects, &earlier)).Decide(t.Context(), 80, request("/"), env)
			address, _ := env.State.Pick(first.Backend, nil, nil)
			_, setCookie, err := env.State.Sessions.Issue(first.SessionScope, request("/"), target.Session{Backend: first.Backend.Ref(), Address: address})
			if err != nil {
				t.Fatal(err)
			}
			cookie, _, _ := strings.Cut(setCookie, ";")

			g := edgeOf(objects)
			check := func(what string, req *match.Request, want string) {
				t.Helper()
				d := g.Decide(t.Context(), 80, req, env)
				if got := fate(d) + " " + d.Session.Address; got != want {
					t.Errorf("%s: got %q, want %q", what, got, want)
				}
			}
			check("with the token", request("/", "Cookie", cookie), "default/old:80 192.0.2.1:8080")
			check("without it", request("/"), "default/new:80 ")
			check("with a changed one", request("/", "Cookie", cookie+"A"), "default/new:80 ")
			env.State.Endpoints.Delete("default", "old-1")
			check("once the endpoint is gone", request("/", "Cookie", cookie), "default/new:80 ")
		})
	}
}

type authorizerFunc func(*filter.AuthRequest) filter.Verdict

func (f authorizerFunc) Authorize(_ context.Context, req *filter.AuthRequest) (filter.Verdict, error) {
	return f(req), nil
}

func TestDecideLocatesAuthServers(t *testing.T) {
	g := edgeOf([]api.Object{
		edge(t, plainListener), service(t, "web"), service(t, "auth"),
		build(t, "BackendTLSPolicy", "name: p", `spec: {targetRefs: [{group: "", kind: Service, name: auth}], validation: {hostname: auth.test, wellKnownCACertificates: System}}`),
		onEdge(t, "HTTPRoute", "r", "{filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, http: {}, backendRef: {name: auth, port: 80}}}], backendRefs: [{name: web, port: 80}]}"),
	})
	if got := fate(g.Decide(t.Context(), 80, request("/"), route.Env{})); got != "403" {
		t.Errorf("without an authorizer: got %s, want 403", got)
	}
	var asked string
	env := route.Env{State: new(route.State), Authorizer: authorizerFunc(func(req *filter.AuthRequest) filter.Verdict {
		asked = fmt.Sprint(req.Backend, " ", req.Address, " ", req.TLS.ServerName)
		return filter.Verdict{Allow: true}
	})}
	env.State.PutEndpoints(endpoints(t, "auth", "192.0.2.9"))
	if got := fate(g.Decide(t.Context(), 80, request("/"), env)); got != "default/web:80" {
		t.Errorf("with consent: got %s, want default/web:80", got)
	}
	if want := "default/auth:80 192.0.2.9:8080 auth.test"; asked != want {
		t.Errorf("asked %q, want %q", asked, want)
	}
}

type hungAuthorizer struct{}

func (hungAuthorizer) Authorize(ctx context.Context, _ *filter.AuthRequest) (filter.Verdict, error) {
	<-ctx.Done()
	return filter.Verdict{}, ctx.Err()
}

func TestRequestTimeoutBoundsAuth(t *testing.T) {
	g := edgeOf([]api.Object{edge(t, plainListener), service(t, "web"), onEdge(t, "HTTPRoute", "r", `{timeouts: {request: 2s},
		filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, http: {}, backendRef: {name: web, port: 80}}}], backendRefs: [{name: web, port: 80}]}`)})
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		got := fate(g.Decide(t.Context(), 80, request("/"), route.Env{Authorizer: hungAuthorizer{}}))
		if got != "503" || time.Since(start) != 2*time.Second {
			t.Errorf("got %s after %v, want 503 after 2s", got, time.Since(start))
		}
	})
}

func TestBudgetIsSharedAndOutlivesTables(t *testing.T) {
	objects := []api.Object{
		edge(t, plainListener), service(t, "web"), service(t, "free"),
		build(t, "XBackendTrafficPolicy", "name: p", `spec: {targetRefs: [{group: "", kind: Service, name: web}], retryConstraint: {}}`),
		onEdge(t, "HTTPRoute", "a", "{matches: [{path: {value: /a}}], backendRefs: [{name: web, port: 80}]}"),
		onEdge(t, "HTTPRoute", "b", "{matches: [{path: {value: /b}}], backendRefs: [{name: web, port: 80}]}, {backendRefs: [{name: free, port: 80}]}"),
	}
	backend := func(path string) *route.Backend {
		return edgeOf(objects).Decide(t.Context(), 80, request(path), route.Env{}).Backend
	}
	var state route.State
	if a, b := state.Budget(backend("/a")), state.Budget(backend("/b")); a == nil || a != b {
		t.Errorf("budgets are %p and %p, want one", a, b)
	}
	if state.Budget(backend("/")) != nil {
		t.Error("a backend without a policy has a budget")
	}
}
