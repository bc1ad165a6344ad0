package spec_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/stagetest"
)

func TestRouteOf(t *testing.T) {
	const backend, auth = "backendRefs: [{name: b, port: 53}]", "filters: [{type: ExternalAuth, externalAuth: {}}]"
	for _, test := range []struct{ object, want string }{
		{"HTTPRoute/a/r: {spec: {hostnames: [h]}}", "[h] 1 HTTPRoute/a/r/#0 matches 1/0/0 port 443 guards false"},
		{"HTTPRoute/a/r: {spec: {rules: [{name: n, matches: [{}, {}], " + auth + "}, {}]}}", "[] 2 HTTPRoute/a/r/n matches 2/0/0 port 443 guards true"},
		{"HTTPRoute/a/r: {spec: {rules: [{backendRefs: [{name: b, port: 1, filters: [{type: ExtensionRef, extensionRef: {}}]}]}]}}", "[] 1 HTTPRoute/a/r/#0 matches 1/0/0 port 1 guards true"},
		{"GRPCRoute/a/r: {spec: {hostnames: [h], rules: [{filters: [{type: URLRewrite}]}]}}", "[h] 1 GRPCRoute/a/r/#0 matches 0/1/0 port 443 guards false"},
		{"TLSRoute/a/r: {spec: {hostnames: [h], rules: [{" + backend + "}]}}", "[h] 1 TLSRoute/a/r/#0 matches 0/0/1 port 443 guards false"},
		{"TCPRoute/a/r: {spec: {rules: [{" + backend + "}]}}", "[] 1 TCPRoute/a/r/#0 matches 0/0/1 port 53 guards false"},
		{"UDPRoute/a/r: {spec: {rules: [{matches: [{}, {}]}]}}", "[] 1 UDPRoute/a/r/#0 matches 0/0/2 port 443 guards false"},
	} {
		object := stagetest.Objects(t, test.object)[0]
		r := spec.RouteOf(object)
		rule := r.Rule(0)
		got := fmt.Sprintf("%v %d %s matches %d/%d/%d port %d guards %v",
			r.Hostnames, r.RuleCount, r.SessionIdentity(0), len(rule.HTTP), len(rule.GRPC), len(rule.Addresses), r.AssumedPort(api.ParentRef{}), rule.MayGuard())
		if got != test.want || !spec.IsRoute(object) || spec.CarriesRequests(r.Kind) != (rule.Addresses == nil) {
			t.Errorf("%s:\n got %s\nwant %s", test.object, got, test.want)
		}
	}
	if empty := spec.RouteOf(&api.TCPRoute{}); spec.IsRoute(&api.Service{}) || empty.AssumedPort(api.ParentRef{}) != 443 || empty.AssumedPort(api.ParentRef{Port: 7}) != 7 {
		t.Error("a Service is a route, or a route without rules has the wrong port")
	}
}

func TestIntersect(t *testing.T) {
	for _, test := range []struct {
		route          []string
		listener, want string
	}{
		{nil, "", "[{ }]"},
		{nil, "a.x", "[{ a.x}]"},
		{[]string{"A.x.", "a.x", "b.y"}, "*.x", "[{a.x a.x}]"},
		{[]string{"*.x", "b.y"}, "", "[{*.x *.x} {b.y b.y}]"},
		{[]string{"", "*"}, "a.x", "[]"},
	} {
		if got := fmt.Sprint(spec.Intersect(test.route, test.listener)); got != test.want {
			t.Errorf("%q on %q gives %s, want %s", test.route, test.listener, got, test.want)
		}
	}
}

func TestWiderHostnames(t *testing.T) {
	for hostname, want := range map[string][]string{"": nil, "x": {""}, "*.x": {""}, "a.b.x": {"*.b.x", "*.x", ""}, "*.b.x": {"*.x", ""}} {
		if got := slices.Collect(spec.WiderHostnames(hostname)); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", hostname, got, want)
		}
		for _, wider := range want {
			if host := strings.Replace(hostname, "*", "a", 1); !spec.Covers(wider, host) || spec.Covers(host, "other") {
				t.Errorf("%q does not cover %q, or that covers another", wider, host)
			}
		}
	}
}

func TestSelects(t *testing.T) {
	for ref, want := range map[api.ParentRef]bool{
		{}: true, {SectionName: "web"}: true, {Port: 80}: true, {SectionName: "web", Port: 80}: true,
		{SectionName: "api"}: false, {Port: 81}: false, {SectionName: "web", Port: 81}: false,
	} {
		if spec.Selects(ref, "web", 80) != want {
			t.Errorf("%+v: want %v", ref, want)
		}
	}
}

func TestForceHTTPS(t *testing.T) {
	for annotation, want := range map[string]string{"other: x": "false true false", `%s: "true"`: "true true false", `%s: "0"`: "false false false", "%s: sure": "false true true"} {
		annotation = strings.Replace(annotation, "%s", "ingress.kubernetes.io/force-ssl-redirect", 1)
		toggle, err := spec.ForceHTTPS(stagetest.Objects(t, "HTTPRoute/a/r: {metadata: {annotations: {"+annotation+"}}}")[0])
		if got := fmt.Sprint(toggle.Or(false), toggle.Or(true), err != nil); got != want {
			t.Errorf("%s gives %s, want %s", annotation, got, want)
		}
	}
}

func TestKinds(t *testing.T) {
	for key, want := range map[api.Key]string{
		spec.GatewayKey("a", "b"):                 "Gateway.gateway.networking.k8s.io true false",
		{Group: "x", Kind: "Gateway"}:             "Gateway.x false false",
		{Group: api.GroupGateway, Kind: "Secret"}: "Secret.gateway.networking.k8s.io false false",
		spec.CertificateKey(api.ObjectRef{}, "a"): "Secret false true",
		spec.NamespaceKey("a"):                    "Namespace false false",
	} {
		if got := fmt.Sprintf("%s %v %v", spec.KindName(key), spec.IsGateway(key), spec.IsCore(key, "Secret")); got != want {
			t.Errorf("%#v gives %s, want %s", key, got, want)
		}
	}
}

func ExampleIntersect() {
	for _, hostname := range spec.Intersect([]string{"*.example.com", "example.org"}, "shop.example.com") {
		fmt.Println(hostname.Own, "becomes", hostname.Effective)
	}
	// Output: *.example.com becomes shop.example.com
}
