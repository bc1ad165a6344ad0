package analyze_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze"
)

func filtered(filters string) string {
	return gatewayYAML("{name: http, port: 80, protocol: HTTP, filters: {requests: [" + filters + "]}}")
}

func authAt(backend string) string {
	return "{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {port: 80, " + backend + "}, http: {allowedResponseHeaders: [X-Tier]}}}"
}

func TestDiffOfListenerFilters(t *testing.T) {
	const hidden = "Gateway/default/edge http: it changes what an outcome does not show: filters"
	const limit = "{type: ExtensionRef, extensionRef: {group: example.com, kind: Limit, name: l}}"
	open, auth, broken := gatewayYAML(onHTTP), filtered(authAt("name: auth")), filtered(authAt("name: auth, namespace: other"))
	site := httpRoute("a", "a.test", under("/shop")+to("x"))
	admin := httpRoute("a", "a.test", to("x"), under("/admin")+to("z"))
	gold := func(backend string) string {
		return httpRoute("a", "a.test", when("headers: [{name: X-Tier, value: gold}]")+to(backend))
	}
	tests := []struct {
		name, before, after string
		want                []string
	}{
		{"nothing changes", auth + admin, auth + admin, nil},
		{"a namespace is spelled out", auth + site, filtered(authAt("name: auth, namespace: default")) + site, nil},
		{"auth goes", auth + site, open + site, []string{hidden + ", which are gone"}},
		{"another auth server", auth + site, filtered(authAt("name: other")) + site, []string{hidden}},
		{"an unknown filter comes", open + site, filtered(limit) + site, []string{hidden + ", which are new"}},
		{"another order", filtered(limit+", "+authAt("name: auth")) + site, filtered(authAt("name: auth")+", "+limit) + site, []string{hidden}},
		{"auth makes guards of the rules", open + admin, auth + admin, []string{"http://a.test/admin;x: status", hidden}},
		{"auth stops resolving", auth + site, broken + site, []string{"http://", "http://a.test/shop: status", hidden}},
		{"a rule behind a broken filter", broken + site, broken + httpRoute("a", "a.test", under("/shop")+to("z")), nil},
		{"a rule that only the auth server leads to", auth + gold("x"), auth + gold("z"),
			[]string{"HTTPRoute/default/a 0: whether it takes a request depends on the filters of its listener"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			report := analyze.Diff(compileYAML(t, tt.before), compileYAML(t, tt.after))
			var got []string
			for _, c := range report.Changes {
				got = append(got, describe(c))
			}
			for _, u := range report.Undecided {
				got = append(got, describeUndecided(u))
			}
			if !slices.EqualFunc(got, tt.want, strings.HasPrefix) {
				t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(tt.want, "\n"))
			}
		})
	}
}

func TestCheckBehindListenerFilters(t *testing.T) {
	rules := httpRoute("a", "a.test", when("headers: [{name: X-Tier, value: gold}]")+to("x"), exact("/admin;old")+to("x"), under("/admin")+to("z"))
	if problems := analyze.Check(compileYAML(t, gatewayYAML(onHTTP)+rules)); len(problems) > 0 {
		t.Errorf("without filters every rule can win, but got %v", problems)
	}
	if problems := analyze.Check(compileYAML(t, filtered(authAt("name: auth"))+rules)); len(problems) != 1 || *problems[0].Rule != 1 {
		t.Errorf("got %v, want only rule 1, whose path is refused", problems)
	}
}

func TestSharedHostnameShadowsNothing(t *testing.T) {
	manifests := gatewayYAML(onHTTP) + httpRoute("site", "a.test", to("x")) + routeYAML("GRPCRoute", "rpc", "a.test", to("z"))
	if problems := analyze.Check(compileYAML(t, manifests, route.ShareHostnames())); len(problems) > 0 {
		t.Errorf("both rules can win, but got %v", problems)
	}
}
