package policy_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/dataplane"
)

func TestIncrementalEqualsFresh(t *testing.T) {
	for seed := range uint64(6) {
		size := newColorKind(anywhere &^ route.TargetBackends)
		size.Kind.Kind, size.FailOpen = "SizePolicy", true
		options := []route.Option{
			route.WithPolicyKind(newColorKind(anywhere)), route.WithPolicyKind(size),
			[]route.Option{nil, route.AssumeMissing(), route.WithControllerName(ours)}[seed%3],
		}
		random, c, exporter := rand.New(rand.NewPCG(seed, 0)), route.NewCompiler(options...), new(dataplane.Exporter)
		held, known := map[api.Key]api.Object{}, map[api.Key]bool{}
		put := func(object api.Object) {
			c.Put(object)
			held[object.Key()], known[object.Key()] = object, true
		}
		for _, object := range objects(t, shop) {
			put(object)
		}
		previous, _ := c.Compile()
		previousText := dump(previous, dataplane.Export)
		for step := range 100 {
			for range 1 + random.IntN(2) {
				if object := objects(t, draw(random))[0]; random.IntN(5) > 0 {
					put(object)
				} else {
					c.Delete(object.Key())
					delete(held, object.Key())
				}
			}
			table, changed := c.Compile()
			fresh := route.Compile(slices.Collect(maps.Values(held)), options...)
			text := dump(table, exporter.Export)
			if expected := dump(fresh, dataplane.Export); text != expected {
				t.Fatalf("seed %d, step %d (-fresh +incremental):\n%s", seed, step, cmp.Diff(expected, text))
			}
			if dump(previous, dataplane.Export) != previousText {
				t.Fatalf("seed %d, step %d: an earlier table has changed", seed, step)
			}
			for key := range known {
				if !reflect.DeepEqual(fresh.Status(key), table.Status(key)) {
					t.Fatalf("seed %d, step %d: %s (-fresh +incremental):\n%s", seed, step, key, cmp.Diff(fresh.Status(key), table.Status(key)))
				}
				if reflect.DeepEqual(previous.Status(key), table.Status(key)) == slices.Contains(changed, key) {
					t.Fatalf("seed %d, step %d: %v is wrong about %s", seed, step, changed, key)
				}
			}
			previous, previousText = table, text
		}
	}
}

// draw returns a policy, or less often something that policies depend on.
func draw(random *rand.Rand) string {
	one := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	meta := "metadata: {creationTimestamp: '202" + one("4", "5", "6") + "-01-01T00:00:00Z'}"
	target := func() string {
		return one("@GatewayClass/c", "@Gateway/ns/edge", "@Gateway/edge#a", "@Gateway/inner", "@ListenerSet/set", "@ListenerSet/set#a",
			"@HTTPRoute/ns/app", "@HTTPRoute/app#admin", "@TCPRoute/db", "@Service/web", "@Service/web#side")
	}
	switch random.IntN(8) {
	case 0:
		return one(strings.Split(strings.TrimSpace(shop), "\n")...)
	case 1:
		old, edited, _ := strings.Cut(one("name: a,|name: z,", "admin,|z,", "side|z", "Name: c,|Name: z,", "teal|pink", "{name: edge}|{name: inner}", "/ours|/z"), "|")
		lines := slices.DeleteFunc(strings.Split(shop, "\n"), func(line string) bool { return !strings.Contains(line, old) })
		return strings.Replace(one(lines...), old, edited, 1)
	case 2:
		return one(
			"ReferenceGrant/ns/g: {spec: {from: [{group: example.com, kind: ColorPolicy, namespace: far}], to: [{group: gateway.networking.k8s.io, kind: "+one("Gateway", "HTTPRoute")+"}]}}",
			"BackendTLSPolicy/ns/"+one("p", "q")+": {"+meta+", spec: {targetRefs: ["+one("@Service/web", "@Service/web#side")+"], validation: {hostname: "+one("a", "b")+", wellKnownCACertificates: System}}}",
			"XBackendTrafficPolicy/ns/"+one("p", "q")+": {"+meta+", spec: {targetRefs: [@Service/web], retryConstraint: {budget: {percent: "+one("1", "2", "200")+"}}}}")
	}
	settings := one("color: red", "color: blue", "color: black", "color: bad", "secret: {name: own}", "colors: {dark: x}", "colors: {light: z}", "colors: {dark: w}") +
		one("", ", strategy: patch", ", strategy: patch")
	return fmt.Sprintf("%s/%s/%s: {%s, spec: {targetRefs: [%s], "+one("%s", "defaults: {%s}", "overrides: {%s}")+"}}",
		one("ColorPolicy", "ColorPolicy", "SizePolicy"), one("ns", "ns", "ns", "far"), one("p", "q", "r", "s"), meta, one(target(), target()+", "+target()), settings)
}

func dump(table *route.Table, export func(*route.Gateway) *dataplane.Gateway) string {
	var b strings.Builder
	fmt.Fprintln(&b, paths(table), table.Assumptions(), api.Problems(table.Problems()).Error())
	out := json.NewEncoder(&b)
	for _, g := range table.Gateways() {
		for _, l := range g.Listeners() {
			_ = out.Encode(l.Policies(nil, nil))
			for e := range l.Entries() {
				_ = out.Encode(l.Policies(e.Value, &e.Value.Backends[0]))
			}
		}
	}
	_ = out.Encode(export(table.Gateway("ns", "edge")))
	return b.String()
}

func TestAChangeRecompilesOnlyItsTarget(t *testing.T) {
	c := route.NewCompiler(route.WithPolicyKind(newColorKind(anywhere)))
	c.Put(objects(t, shop+color("q", "@HTTPRoute/app", "secret: {name: own}"))...)
	before, _ := c.Compile()
	for _, tt := range []struct{ change, recompiled string }{
		{color("p", "@Gateway/edge, @GatewayClass/c", "color: red"), ""},
		{color("r", "@TCPRoute/db", "color: red"), "db"},
		{"Secret/ns/own: {stringData: {color: pink}}", "app"},
		{"Secret/far/key: {}", ""},
		{"BackendTLSPolicy/ns/t: {spec: {targetRefs: [@Service/web], validation: {hostname: a, wellKnownCACertificates: System}}}", "app"},
		{"BackendTLSPolicy/ns/t: {metadata: {generation: 2}, spec: {targetRefs: [@Service/web], validation: {hostname: a, wellKnownCACertificates: System}}}", ""},
	} {
		c.Put(objects(t, tt.change)...)
		after, _ := c.Compile()
		recompiled := ""
		for _, r := range after.Routes() {
			if r != before.Route(r.Key) {
				recompiled += r.Name
			}
		}
		want(t, tt.change, recompiled, tt.recompiled)
		before = after
	}
}

func TestReplacedPoliciesAreForgotten(t *testing.T) {
	var latest weak.Pointer[colors]
	kind := &route.PolicyKind[colors, *colors]{
		Kind: newColorKind(0).Kind, Targets: anywhere,
		Compile: func(_ *route.Reader, c *colors) (*colors, error) { latest = weak.Make(c); return c, nil },
	}
	c := route.NewCompiler(route.WithPolicyKind(kind))
	change := func(text string) weak.Pointer[colors] {
		c.Put(objects(t, text)...)
		table, _ := c.Compile()
		want(t, "the color", served(table, "edge", 80, "http://a.test/"), "blue")
		return latest
	}
	change(shop + color("q", "@HTTPRoute/app", "color: green") + color("r", "@Service/web", "color: blue"))
	first := change(color("p", "@Gateway/edge", "color: red"))
	second := change(color("p", "@Gateway/edge", "color: pink"))
	if runtime.GC(); first.Value() != nil || second.Value() == nil {
		t.Errorf("the table holds %v and %v, want only the second", first.Value(), second.Value())
	}
	runtime.KeepAlive(c)
}
