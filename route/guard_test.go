package route_test

import (
	"strings"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// guardedAdmin has an open rule 0 for "/", and a rule 1 that guards "/admin".
func guardedAdmin(t *testing.T, opts ...route.Option) *route.Gateway {
	const rules = `{backendRefs: [{name: web, port: 80}]},
	{matches: [{path: {value: /admin}}], backendRefs: [{name: web, port: 80}],
	 filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: web, port: 80}, http: {}}}]}`
	app := onEdge(t, "HTTPRoute", "app", strings.Join(strings.Fields(rules), " "))
	return edgeOf([]api.Object{edge(t, plainListener), service(t, "web"), app}, opts...)
}

func TestEveryMethodRefusesTheSamePaths(t *testing.T) {
	gateways := map[string]*route.Gateway{
		"default": guardedAdmin(t),
		"kept":    guardedAdmin(t, route.KeepSlashes()),
		"allowed": guardedAdmin(t, route.AllowAmbiguousPaths()),
	}
	for _, test := range []struct {
		gateway, path string
		refused       bool
	}{
		{"default", "/admin%2fx", true},
		{"default", "/x/../admin;x", true},
		{"default", "/admin;x/../y", false}, // the backend gets "/y"
		{"default", "/a%2Fb", false},
		{"kept", "//admin", true},
		{"kept", "/%2Fadmin", true},
		{"kept", "/a//b", false},
		{"allowed", "/admin%2Fx", false},
	} {
		g, req := gateways[test.gateway], request(test.path)
		d := g.Decide(t.Context(), 80, req, route.Env{})
		o, _ := g.Outcome(80, req, "")
		for method, refused := range map[string]bool{
			"Match":   g.Match(80, req) == nil,
			"Decide":  d.Answer != nil && d.Answer.Status == 400,
			"Outcome": o.Status == 400,
			"Explain": g.Explain(80, req).Candidates[0].Result == route.Ambiguous,
		} {
			if refused != test.refused {
				t.Errorf("%s %s: %s refuses it: %v", test.gateway, test.path, method, refused)
			}
		}
	}
}

func TestExplainNamesTheReadingAndTheGuard(t *testing.T) {
	const want = `as "/admin/x", which rule 1 of HTTPRoute/default/app guards with ExternalAuth`
	if got := guardedAdmin(t).Explain(80, request("/admin%2Fx")).Reason; !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}

func TestOrdinaryPathsAllocateNothingBesideAGuard(t *testing.T) {
	g := guardedAdmin(t)
	for _, path := range []string{"/", "/users/@me/keys:rotate", "/a%20b"} {
		req := request(path)
		if n := testing.AllocsPerRun(10, func() { g.Match(80, req); g.Decide(t.Context(), 80, req, route.Env{}) }); n > 0 {
			t.Errorf("%s: %v allocations", path, n)
		}
	}
}

func TestAnUnknownGatewayServesNothing(t *testing.T) {
	g, req := route.Compile(nil).Gateway("default", "unknown"), request("/")
	d := g.Decide(t.Context(), 80, req, route.Env{})
	if d.Answer == nil || d.Answer.Status != 404 || d.Backend.Err() == nil || g.Match(80, req).Err() == nil {
		t.Errorf("got %+v, want 404 without a usable rule or backend", d)
	}
	if reason := g.Explain(80, req).Reason; reason != "there is no such Gateway" {
		t.Errorf("got the reason %q", reason)
	}
}
