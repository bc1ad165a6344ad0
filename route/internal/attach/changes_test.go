package attach_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/internal/attach"
	"github.com/routekit/routekit/route/internal/spec"
)

// Routes come and go, and those that the stage requeues are attached again. Their
// verdicts must equal those of a search through all older routes.
func TestConflictsAgreeWithBruteForce(t *testing.T) {
	type claimer struct{ kind, hostname string }
	hostnames := []string{"a.x", "b.x", "a.b.x", "y", "*.b.x", "*.x"}
	random := rand.New(rand.NewPCG(1, 2))
	r := newRig(t, attach.Options{}, "Gateway/a/g: {spec: {listeners: [{name: web, protocol: HTTP, port: 80}]}}")
	routes, results := map[string]claimer{}, map[string]attach.Result{}
	for step := range 150 {
		name := fmt.Sprint("r", random.IntN(8))
		if delete(routes, name); random.IntN(4) > 0 {
			routes[name] = claimer{[]string{"HTTP", "GRPC"}[random.IntN(2)], hostnames[random.IntN(len(hostnames))]}
		}
		for r.requeued = []string{name}; len(r.requeued) > 0; {
			name := slices.Min(r.requeued)
			r.requeued = slices.DeleteFunc(r.requeued, func(n string) bool { return n == name })
			r.Detach(results[name].Placements)
			delete(results, name)
			if c, ok := routes[name]; ok {
				results[name] = r.attach(fmt.Sprintf("%sRoute/a/%s: {spec: {parentRefs: [{name: g}], hostnames: [%q]}}", c.kind, name, c.hostname))
			}
		}
		var holders []claimer
		for _, name := range slices.Sorted(maps.Keys(routes)) {
			c, result := routes[name], results[name]
			loses := slices.ContainsFunc(holders, func(h claimer) bool {
				_, overlap := match.IntersectHosts(h.hostname, c.hostname)
				return overlap && h.kind != c.kind
			})
			if (result.Attachments[0].Refused != nil) != loses || (len(result.Exclusions) > 0) != loses {
				t.Fatalf("step %d: %s gives %s, among %v", step, name, describe(result), routes)
			}
			if !loses {
				holders = append(holders, c)
			}
		}
	}
}

func TestARouteMayLoseOnOnlySomeListeners(t *testing.T) {
	r := newRig(t, attach.Options{}, "")
	if attach.ParentOf(nil) != nil || r.Parents.Peek(spec.GatewayKey("a", "g")) != nil {
		t.Error("there is a parent without a Gateway")
	}
	const older = "HTTPRoute/a/a: {spec: {parentRefs: [{name: g, sectionName: http}]}}"
	r = newRig(t, attach.Options{}, older)
	r.attach(older)
	got := describe(r.attach("GRPCRoute/a/b: {spec: {parentRefs: [{name: g, sectionName: unknown}]}}"))
	if want := `g [""], +http[{ }], +https[{ }], -http true`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestParentsChangeOnlyWithWhatTheyAdmit(t *testing.T) {
	key := spec.GatewayKey("a", "g")
	r := newRig(t, attach.Options{}, edge)
	before := r.Parents.Peek(key)
	if r.Parents.Set(key, newRig(t, attach.Options{}, edge).Parents.Peek(key)); r.Parents.Peek(key) != before {
		t.Error("an equal parent took the place of the first")
	}
	const route = "TLSRoute/a/r: {spec: {useDefaultGateways: All, parentRefs: [{name: other}]}}"
	if got := r.attach(route).Attachments; len(got) != 2 {
		t.Errorf("with a default Gateway: %+v", got)
	}
	if got := newRig(t, attach.Options{}, "Gateway/a/g: {spec: {}}").attach(route).Attachments; len(got) != 1 {
		t.Errorf("without a default Gateway: %+v", got)
	}
}
