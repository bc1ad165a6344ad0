package route_test

import (
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/match/expr"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// packSample returns inline.yaml, or packed-v1.yaml. Clusters hold objects like the
// latter, so it must never be changed.
func packSample(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/pack/" + name + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func pack(manifests string) (string, error) {
	text, err := route.Loader{Stdin: strings.NewReader(manifests)}.Pack("-")
	return string(text), err
}

func mustPack(t *testing.T, manifests string) string {
	t.Helper()
	text, err := pack(manifests)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func parseStandard(t *testing.T, manifests string) []api.Object {
	t.Helper()
	objects, err := route.Loader{Channel: route.Standard}.Parse("packed", []byte(manifests))
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

// fates says where a request or connection for each rule of the sample ends.
func fates(t *testing.T, objects []api.Object) map[string]string {
	g := edgeOf(objects, route.AssumeMissing(), route.WithMatcher("CEL", expr.Compile))
	fate := func(d route.Decision) string {
		if d.Answer != nil {
			return strconv.Itoa(d.Answer.Status)
		}
		return d.Backend.Ref().Name
	}
	get := func(target string, headers ...string) string {
		return fate(g.Decide(t.Context(), 80, request(target, headers...), route.Env{}))
	}
	dial := func(port int, protocol, source string) string {
		return fate(g.DecideConn(port, &match.Conn{Protocol: protocol, Source: netip.MustParseAddr(source)}, route.Env{}))
	}
	return map[string]string{
		"plain":        get("http://shop.test/"),
		"cookie":       get("http://shop.test/", "Cookie", "beta=1"),
		"lists":        get("http://shop.test/?tier=gold", "X-Zone", "b"),
		"CEL":          get("http://shop.test/?try=1"),
		"marker":       get("http://shop.test/", "Routekit-Carrier", "required"),
		"guarded":      get("http://shop.test/admin"),
		"query":        get("http://shop.test/search"),
		"gRPC":         get("http://cart.test/a.B/C"),
		"gRPC list":    get("http://cart.test/a.B/C", "X-Zone", "a"),
		"TCP":          dial(5432, "TCP", "198.51.100.1"),
		"TCP office":   dial(5432, "TCP", "192.0.2.1"),
		"TCP admitted": dial(6379, "TCP", "198.51.100.1"),
		"TCP guarded":  dial(6379, "TCP", "192.0.2.1"),
		"UDP":          dial(53, "UDP", "198.51.100.1"),
		"UDP office":   dial(53, "UDP", "192.0.2.1"),
	}
}

func TestPackedRoutesFailClosed(t *testing.T) {
	stored := packSample(t, "packed-v1")
	if diff := cmp.Diff(stored, mustPack(t, packSample(t, "inline"))); diff != "" {
		t.Errorf("names or stand-ins have changed (-stored +now):\n%s", diff)
	}
	objects := parseStandard(t, stored)
	want := map[string]string{
		"plain": "stable", "cookie": "canary", "lists": "canary", "CEL": "canary", "marker": "stable", "guarded": "302",
		"query": "stable", "gRPC": "stable", "gRPC list": "canary", "TCP": "stable", "TCP office": "canary",
		"TCP admitted": "stable", "TCP guarded": "500", "UDP": "stable", "UDP office": "canary",
	}
	if diff := cmp.Diff(want, fates(t, objects)); diff != "" {
		t.Errorf("with carriers (-want +got):\n%s", diff)
	}

	want = map[string]string{
		"plain": "stable", "cookie": "stable", "lists": "stable", "CEL": "stable", "marker": "500", "guarded": "500",
		"query": "500", "gRPC": "500", "gRPC list": "500", "TCP": "stable", "TCP office": "stable",
		"TCP admitted": "500", "TCP guarded": "500", "UDP": "stable", "UDP office": "stable",
	}
	objects = slices.DeleteFunc(objects, func(o api.Object) bool { return o.Key().Group == api.GroupRoutekit })
	if diff := cmp.Diff(want, fates(t, objects)); diff != "" {
		t.Errorf("without carriers (-want +got):\n%s", diff)
	}
}

func TestCarrierThatDoesNotFit(t *testing.T) {
	for _, test := range []struct{ name, route, pattern, edit, probe, want string }{
		{"marker removed", "shop", `(?s)- headers:\s+- type: Exact\s+name: Routekit-Carrier\s+value: required`, "- {}", "plain", "500"},
		{"match added", "shop", `name: canary\n      matches:\n`, "${0}        - {method: PUT}\n", "cookie", "stable"},
		{"cookie removed from the carrier", "shop", `(?s)- cookies:.*?"1"`, "- {}", "plain", "stable"},
		{"guard's path changed in the carrier", "shop", `/admin(\s+scheme)`, "/other$1", "guarded", "500"},
		{"matches removed from the carrier", "cart", `(?s)(GRPCRuleCarrier\nmetadata:\s+name: \S+\nspec:).*?---`, "$1 {}\n---", "gRPC", "stable"},
		{"backend changed in the route", "db", `(?s)(sectionName: db.*?)stable`, "${1}other", "TCP office", "other"},
		{"carrier in another namespace", "db", `(\s+)kind: AddressCarrier\s+name: db-\w+`, "${0}${1}namespace: other", "TCP office", "stable"},
	} {
		t.Run(test.name, func(t *testing.T) {
			stored, pattern := packSample(t, "packed-v1"), regexp.MustCompile(test.pattern)
			at := pattern.FindStringSubmatchIndex(stored)
			objects := parseStandard(t, stored[:at[0]]+string(pattern.ExpandString(nil, test.edit, stored, at))+stored[at[1]:])
			if got := fates(t, objects)[test.probe]; got != test.want {
				t.Errorf("%s ends at %s, want %s", test.probe, got, test.want)
			}
			problems := route.Compile(objects, route.AssumeMissing(), route.WithMatcher("CEL", expr.Compile)).Problems()
			if !slices.ContainsFunc(problems, func(p api.Problem) bool {
				return strings.HasSuffix(p.Object, "/"+test.route) && strings.HasPrefix(p.Message, "ResolvedRefs=False") && strings.Contains(p.Message, "does not fit")
			}) {
				t.Errorf("the problems are %v", problems)
			}
		})
	}
}

func TestGuardAddedAfterPackingIsWarnedOf(t *testing.T) {
	objects := parseStandard(t, strings.Replace(packSample(t, "packed-v1"), "- name: canary\n          port: 80\n", "- {name: canary, port: 80, weight: 0}\n", 1))
	problems := route.Compile(objects, route.AssumeMissing(), route.WithMatcher("CEL", expr.Compile)).Problems()
	if len(problems) != 1 || !strings.Contains(problems[0].Message, "not packed as a guard") || *problems[0].Rule != 0 {
		t.Errorf("the problems are %v", problems)
	}
}

func TestCarriedBackendsNeedTheRoutesGrant(t *testing.T) {
	objects := parseStandard(t, mustPack(t, `{apiVersion: gateway.networking.k8s.io/v1, kind: TCPRoute, metadata: {name: db}, spec: {
		parentRefs: [{name: edge}], rules: [{matches: [{}], backendRefs: [{name: db, namespace: team, port: 80}]}]}}`))
	objects = append(objects, edge(t, "{name: tcp, port: 80, protocol: TCP}"), build(t, "Service", "name: db, namespace: team", "spec: {ports: [{port: 80}]}"))
	for from, want := range map[string]string{
		api.GroupGateway + ", kind: TCPRoute":        "True/ResolvedRefs",
		api.GroupRoutekit + ", kind: AddressCarrier": "False/RefNotPermitted",
	} {
		grant := build(t, "ReferenceGrant", "name: g, namespace: team", `spec: {from: [{group: %s, namespace: default}], to: [{group: "", kind: Service}]}`, from)
		if got := brief(routeConditions(route.Compile(append(objects, grant)), objects[1]), "ResolvedRefs"); got != want {
			t.Errorf("with a grant from %s: %s, want %s", from, got, want)
		}
	}
}

func TestCarriersKeepTheirNames(t *testing.T) {
	names := func(manifests string) (names []string) {
		for _, o := range parseStandard(t, mustPack(t, manifests)) {
			names = append(names, o.Key().String())
		}
		return names
	}
	inline := packSample(t, "inline")
	edited := names(strings.NewReplacer("name: beta", "name: alpha", "192.0.2.0", "203.0.113.0", "canary, port: 80", "canary, port: 80, weight: 5",
		"  - name: canary\n", "  - {matches: [{scheme: https}], backendRefs: [{name: new, port: 80}]}\n  - name: canary\n").Replace(inline))
	if diff := cmp.Diff(names(inline), slices.Delete(edited, 1, 2)); diff != "" {
		t.Errorf("a new first rule and edits to the others change these:\n%s", diff)
	}
}

func TestPackKeepsOtherObjects(t *testing.T) {
	const want = `apiVersion: v1
kind: Secret
metadata:
  name: a
data:
  key: c2VjcmV0
stringData:
  "yes": "no"
  time: "1:30"
  octal: "010"
  lines: |
    one
    two
  escape: "\e[2J"
---
metadata:
  name: b
apiVersion: v1
kind: Service
---
apiVersion: example.com/v1
kind: Unknown
metadata:
  generateName: c-
spec:
  - 8
  - 1.5
  - true
  - null
  - ""
  - {}
`
	got := mustPack(t, `
{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {key: c2VjcmV0},
 stringData: {"yes": "no", time: "1:30", octal: "010", lines: "one\ntwo\n", escape: "\e[2J"}}
---
{apiVersion: v1, kind: ServiceList, items: [{metadata: {name: b}}]}
---
{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}
---
{apiVersion: example.com/v1, kind: Unknown, metadata: {generateName: c-}, spec: [010, 1.5, on, ~, "", {}]}`)
	if diff := cmp.Diff(want, got); diff != "" || mustPack(t, got) != got {
		t.Errorf("-want +got, or else packing again changes it:\n%s", diff)
	}
}

func TestWhatCannotBePacked(t *testing.T) {
	withRule := func(rule string) string {
		return "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: a}, spec: {rules: [{" + rule + "}]}}"
	}
	const mirror = "{type: RequestMirror, requestMirror: {backendRef: {name: a, port: 80}}},"
	oldCarrier, _, _ := strings.Cut(mustPack(t, withRule("matches: [{scheme: http}]")), "---")
	for manifests, want := range map[string]string{
		withRule("matches: [{scheme: ftp}]"):                                                 "spec.rules[0].matches[0].scheme",
		withRule("matches: [{scheme: http, headers: [{name: host, value: a}]}]"):             "matches[0]: cannot be packed: the match of a guard",
		withRule("matches: [{scheme: http}], filters: [" + strings.Repeat(mirror, 16) + "]"): "filters: cannot be packed",
		withRule("matches: [{scheme: http}], filters: [{type: ExtensionRef, extensionRef: {group: " + api.GroupRoutekit +
			", kind: HTTPRuleCarrier, name: a}}]"): "both proposed fields and",
		"{apiVersion: example.com/v1, kind: Unknown, spec: {a: 1, a: 2}}": "<stdin>:1:61: spec.a: cannot be packed",
		oldCarrier + "---\n" + withRule("matches: [{scheme: https}]"):     "which is also defined at <stdin>:1",
	} {
		if text, err := pack(manifests); text != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %q and %v, want an error with %q", manifests, text, err, want)
		}
	}
}
