package attach_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/attach"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/listener"
	"github.com/routekit/routekit/route/internal/resolve"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/stagetest"
	"github.com/routekit/routekit/route/internal/store"
)

// A rig is the stage with the Gateway a/g, which is assumed if the objects lack it.
type rig struct {
	*attach.Stage
	t        *testing.T
	reader   *store.Reader
	requeued []string
}

func newRig(t *testing.T, options attach.Options, objects string) *rig {
	e := &incr.Engine{Once: true}
	s, _ := stagetest.Store(t, e, true, objects)
	r := &rig{t: t, reader: new(s.Reader(nil))}
	options.Requeue = func(route api.Key) { r.requeued = append(r.requeued, route.Name) }
	r.Stage = attach.NewStage(options)
	key := spec.GatewayKey("a", "g")
	r.Parents.Set(key, attach.ParentOf(listener.NewStage(e, s, new(resolve.Stage), listener.Options{}).Gateway(r.reader, key)))
	return r
}

func (r *rig) attach(object string, change ...func(*attach.Route)) attach.Result {
	written := spec.RouteOf(stagetest.Objects(r.t, object)[0])
	route := &attach.Route{
		Route: &written, Age: attach.Age{Key: &written.Key, Origin: new(spec.OriginOf(written.Object))},
		Refs: r.ParentRefs(r.reader, &written), HoldsHostnames: true,
	}
	for _, f := range change {
		f(route)
	}
	return r.Attach(r.reader, route)
}

// describe gives the verdict on each parent, then "+" for each placement and "-" for each exclusion.
func describe(result attach.Result) string {
	var parts []string
	for _, a := range result.Attachments {
		if a.Refused != nil {
			parts = append(parts, stagetest.Fault(a.Refused))
		} else {
			parts = append(parts, fmt.Sprintf("%s %q", a.Gateway.Name, a.Hostnames))
		}
	}
	for _, p := range result.Placements {
		parts = append(parts, fmt.Sprint("+", p.Listener.Name, p.Hostnames))
	}
	for _, e := range result.Exclusions {
		parts = append(parts, fmt.Sprint("-", e.Listener.Name, " ", e.Refused != nil))
	}
	return strings.Join(parts, ", ")
}

const edge = "Gateway/a/g: {spec: {defaultScope: All, listeners: [" +
	"{name: web, protocol: HTTP, port: 80, hostname: '*.x'}, {name: alt, protocol: HTTP, port: 81, hostname: '*.x'}, " +
	"{name: open, protocol: HTTP, port: 82, hostname: a.y, allowedRoutes: {namespaces: {from: All}, kinds: [{kind: GRPCRoute}]}}, " +
	"{name: raw, protocol: TLS, port: 83, tls: {mode: Passthrough}}]}}"

func TestAttach(t *testing.T) {
	const allHTTP = ", -web true, -alt true, -open true"
	for _, test := range []struct{ route, want string }{
		{"HTTPRoute/a/r: {spec: {parentRefs: [{name: g}], hostnames: [b.x, b.y]}}", `g ["*.x"], +web[{b.x b.x}], +alt[{b.x b.x}]`},
		{"GRPCRoute/a/r: {spec: {parentRefs: [{name: g, port: 81}, {name: g}]}}", `g ["*.x"], g ["*.x" "a.y"], +alt[{ *.x}], +web[{ *.x}], +open[{ a.y}]`},
		{"GRPCRoute/b/r: {spec: {parentRefs: [{name: g, namespace: a}]}}", `g ["a.y"], +open[{ a.y}]`},
		{"HTTPRoute/b/r: {spec: {parentRefs: [{name: g, namespace: a}]}}", "NotAllowedByListeners: no listener of Gateway/a/g allows HTTPRoutes from namespace b" + allHTTP},
		{"HTTPRoute/a/r: {spec: {parentRefs: [{name: g, sectionName: web}], hostnames: [z]}}",
			"NoMatchingListenerHostname: no listener of Gateway/a/g named web has a hostname in common with the route" + allHTTP},
		{"TLSRoute/a/r: {spec: {parentRefs: [{name: g, port: 1}, {name: g, port: 2}]}}",
			"NoMatchingParent: Gateway/a/g has no listener on port 1, NoMatchingParent: Gateway/a/g has no listener on port 2, -raw true"},
		{"HTTPRoute/a/r: {spec: {parentRefs: [{name: g, port: 80}, {name: g, port: 1}]}}",
			`g ["*.x"], NoMatchingParent: Gateway/a/g has no listener on port 1, +web[{ *.x}], -alt true, -open true`},
		{"TCPRoute/a/r: {spec: {parentRefs: [{name: h}, {kind: ListenerSet, name: h}]}}", "NoMatchingParent: Gateway/a/h does not exist, NoMatchingParent: ListenerSet/a/h does not exist"},
		{"TCPRoute/a/r: {spec: {parentRefs: [{group: x, name: g}, {kind: Mesh, name: g}]}}",
			"NoMatchingParent: parent g has the kind Gateway.x, which is not supported, NoMatchingParent: parent g has the kind Mesh.gateway.networking.k8s.io, which is not supported"},
		{"TLSRoute/a/r: {spec: {useDefaultGateways: All}}", `g [""], +raw[{ }]`},
		{"TLSRoute/a/r: {spec: {useDefaultGateways: All, parentRefs: [{name: g}]}}", `g [""], +raw[{ }]`},
		{"TLSRoute/a/r: {spec: {useDefaultGateways: All, parentRefs: [{name: g, port: 83}, {name: g, sectionName: raw}]}}", `g [""], g [""], g [""], +raw[{ }]`},
	} {
		result := newRig(t, attach.Options{}, edge).attach(test.route)
		if got := describe(result); got != test.want || result.OnlyPassesThrough() != strings.Contains(got, "+raw") {
			t.Errorf("%s:\n got %s\nwant %s", test.route, got, test.want)
		}
	}
}

func TestParentsOfOthersAndDroppedRules(t *testing.T) {
	r := newRig(t, attach.Options{OnlyKnownParents: true}, edge)
	got := describe(r.attach("HTTPRoute/a/r: {spec: {parentRefs: [{name: h}, {name: g, port: 80}]}}", func(r *attach.Route) { r.DropsRules = true }))
	if want := `g ["*.x"], +web[{ *.x}], -web false`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAssumedGateway(t *testing.T) {
	const (
		exact    = "TLSRoute/a/exact: {spec: {parentRefs: [{name: g}], hostnames: [a.x]}}"
		wildcard = "TLSRoute/a/wildcard: {spec: {parentRefs: [{name: g, sectionName: any}], hostnames: ['*.x']}}"
		other    = "TLSRoute/a/other: {spec: {parentRefs: [{name: g}], hostnames: [a.y]}}"
	)
	for route, want := range map[string]string{
		exact:    `g ["a.x" "*.x"], +tls-443-a.x[{a.x a.x}], +tls-443-wildcard.x[{a.x a.x}]`,
		wildcard: `g ["a.x" "*.x"], +tls-443-a.x[{*.x a.x}], +tls-443-wildcard.x[{*.x *.x}]`,
		other:    `g ["a.y"], +tls-443-a.y[{a.y a.y}]`,
		"HTTPRoute/a/r: {spec: {parentRefs: [{name: g, port: 80}]}}":           `g [""], +http[{ }]`,
		"HTTPRoute/a/r: {spec: {parentRefs: [{name: g, port: 443}]}}":          `g [""], +https[{ }]`,
		"HTTPRoute/a/r: {spec: {parentRefs: [{name: g, sectionName: http}]}}":  `g [""], +http[{ }]`,
		"HTTPRoute/a/r: {spec: {parentRefs: [{name: g, sectionName: https}]}}": `g [""], +https[{ }]`,
		"HTTPRoute/a/r: {spec: {parentRefs: [{name: g, sectionName: web}]}}":   `g [""], +http[{ }], +https[{ }]`,
	} {
		if got := describe(newRig(t, attach.Options{}, exact+"\n"+wildcard+"\n"+other).attach(route)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", route, got, want)
		}
	}
}

// In these cases a route is "Kind name section hostnames", and its name gives its age.
func TestHostnameConflicts(t *testing.T) {
	for _, test := range []struct {
		name      string
		routes    []string
		displaced string // each as "loser<winner"
		requeued  string // when the first route goes
	}{
		{"one kind", []string{"HTTP a http x", "HTTP b http x"}, "", ""},
		{"other hostnames", []string{"HTTP a http a.x", "GRPC b http b.x,'*.a.x'"}, "", ""},
		{"other listeners", []string{"HTTP a http x", "GRPC b https x"}, "", ""},
		{"the same hostname", []string{"GRPC a http x", "HTTP b http x"}, "b<a", "b"},
		{"a namesake", []string{"HTTP a http x", "GRPC a http x"}, "a<a", "a"},
		{"a wider one", []string{"HTTP a http a.x", "GRPC b http '*.x'", "GRPC c http "}, "b<a c<a", "b c"},
		{"a narrower one", []string{"HTTP a http '*.x'", "GRPC b http a.b.x"}, "b<a", "b"},
		{"the oldest is named", []string{"HTTP a http y", "HTTP b http x", "GRPC c http x,y", "GRPC d http y,x"}, "c<a d<a", "c d"},
		{"a loser holds nothing", []string{"HTTP a http x", "GRPC b http x,y", "HTTP c http y"}, "b<a", "b"},
		{"nor does a route without traffic", []string{"HTTP _idle http x", "GRPC b http x"}, "", ""},
		{"unknown sections differ", []string{"HTTP a one x", "GRPC b two x", "GRPC c one x", "GRPC d http x"}, "c<a d<a", "c d"},
		{"connections never conflict", []string{"TLS a any x", "TLS b any x"}, "", ""},
	} {
		var objects, displaced []string
		for _, text := range test.routes {
			f := strings.Split(text, " ")
			objects = append(objects, fmt.Sprintf("%sRoute/a/%s: {spec: {parentRefs: [{name: g, sectionName: %s}], hostnames: [%s]}}", f[0], f[1], f[2], f[3]))
		}
		r := newRig(t, attach.Options{}, strings.Join(objects, "\n"))
		var results []attach.Result
		for i, object := range objects {
			results = append(results, r.attach(object, func(r *attach.Route) { r.HoldsHostnames = r.Name != "_idle" }))
			if f := results[i].Attachments[0].Refused; f != nil {
				winner := strings.Fields(f.Message)[2]
				displaced = append(displaced, strings.Fields(test.routes[i])[1]+"<"+winner[strings.LastIndex(winner, "/")+1:])
			}
		}
		early := len(r.requeued)
		r.Detach(results[0].Placements)
		requeued := strings.Join(slices.Compact(slices.Sorted(slices.Values(r.requeued))), " ")
		if got := strings.Join(displaced, " "); got != test.displaced || requeued != test.requeued || early > 0 {
			t.Errorf("%s: displaced %q and requeued %q (%d too early), want %q and %q", test.name, got, requeued, early, test.displaced, test.requeued)
		}
		if r.Detach(results[1].Placements); len(objects) == 2 && r.attach(objects[1]).Attachments[0].Refused != nil {
			t.Errorf("%s: a route that is gone still holds its hostnames", test.name)
		}
	}
}

func TestAnOlderRouteThatComesLateRequeuesTheNewer(t *testing.T) {
	r := newRig(t, attach.Options{}, edge)
	route := func(kind, name string) string {
		return kind + "/a/" + name + ": {spec: {parentRefs: [{name: g, port: 80}]}}"
	}
	r.attach(route("GRPCRoute", "c"))
	if result := r.attach(route("HTTPRoute", "b")); result.Placements[0].Displaced != nil || !slices.Equal(slices.Compact(r.requeued), []string{"c"}) {
		t.Errorf("got %s, and requeued %v", describe(result), r.requeued)
	}
}

func TestSharedHostnamesNeverConflict(t *testing.T) {
	r := newRig(t, attach.Options{ShareHostnames: true}, edge)
	older := r.attach("HTTPRoute/a/a: {spec: {parentRefs: [{name: g}]}}")
	newer := r.attach("GRPCRoute/a/b: {spec: {parentRefs: [{name: g, port: 80}]}}")
	if r.Detach(older.Placements); newer.Attachments[0].Refused != nil || r.requeued != nil {
		t.Errorf("got %s, and requeued %v", describe(newer), r.requeued)
	}
}

func ExampleStage_Attach() {
	edge := spec.GatewayKey("infra", "edge")
	stage := attach.NewStage(attach.Options{})
	stage.Parents.Set(edge, &attach.Parent{Key: edge, Gateway: edge})

	written := spec.RouteOf(&api.TCPRoute{Metadata: api.ObjectMeta{Namespace: "infra", Name: "db"}})
	result := stage.Attach(new(store.New(new(incr.Engine), false).Reader(nil)), &attach.Route{Route: &written, Refs: []*api.ParentRef{{Name: "edge"}, {Name: "egde"}}})
	for _, a := range result.Attachments {
		fmt.Println(a.Refused)
	}
	// Output:
	// Gateway/infra/edge is not accepted
	// Gateway/infra/egde does not exist
}
