package route_test

import (
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

func parentWith(accepted, resolved, partiallyInvalid string) api.ParentStatus {
	return api.ParentStatus{Conditions: api.Conditions{
		{Type: "Accepted", Status: accepted, ObservedGeneration: 5},
		{Type: "ResolvedRefs", Status: resolved},
		{Type: "PartiallyInvalid", Status: partiallyInvalid},
	}}
}

func TestReadyThresholds(t *testing.T) {
	for _, test := range []struct {
		name          string
		threshold     route.Threshold
		total, needed int
	}{
		{"the zero value", route.Threshold{}, 4, 4},
		{"all", route.WhenAll(), 4, 4},
		{"all of none", route.WhenAll(), 0, 1},
		{"any", route.WhenAny(), 4, 1},
		{"any of none", route.WhenAny(), 0, 1},
		{"half", route.WhenPercent(50), 4, 2},
		{"half, rounded up", route.WhenPercent(50), 5, 3},
		{"just over half", route.WhenPercent(51), 4, 3},
		{"no percent", route.WhenPercent(0), 4, 1},
		{"too many percent", route.WhenPercent(150), 4, 4},
		{"all but one", route.WhenAllBut(1), 4, 3},
		{"all but more than there are", route.WhenAllBut(9), 4, 1},
		{"all but a negative number", route.WhenAllBut(-1), 4, 4},
	} {
		for ready := range test.total + 1 {
			replicas := route.Readiness{Replicas: test.threshold}
			for i := range test.total {
				replicas.Acknowledged = append(replicas.Acknowledged, int64(4+ready-i)) // 5 or later for the first ones
			}
			pods := route.Readiness{
				Acknowledged: []int64{5}, Endpoints: test.threshold,
				Backends: []route.BackendReadiness{{Ready: 1, Total: 1}, {Ready: ready, Total: test.total}},
			}
			for reason, r := range map[string]route.Readiness{"AwaitingReplicas": replicas, "AwaitingEndpoints": pods} {
				want := "True/Ready"
				if ready < test.needed {
					want = "False/" + reason
				}
				c := r.Condition(parentWith("True", "True", ""))
				if got := brief(api.Conditions{c}, "Ready"); got != want || c.ObservedGeneration != 5 {
					t.Errorf("%s, %d of %d: got %s for generation %d, want %s for 5", test.name, ready, test.total, got, c.ObservedGeneration, want)
				}
			}
		}
	}
}

func TestReadyAwaitsStatus(t *testing.T) {
	for want, parent := range map[string]api.ParentStatus{
		"False/AwaitingAcceptance": parentWith("False", "False", ""),
		"False/AwaitingReferences": parentWith("True", "False", ""),
		"False/AwaitingValidRules": parentWith("True", "True", "True"),
	} {
		if got := brief(api.Conditions{route.Readiness{Acknowledged: []int64{5}}.Condition(parent)}, "Ready"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
