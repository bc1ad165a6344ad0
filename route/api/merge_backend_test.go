package api_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/routekit/routekit/route/api"
)

func TestMergeLimitsAncestorsByKind(t *testing.T) {
	computed := new(api.PolicyStatus)
	for i := range 40 {
		computed.Ancestors = append(computed.Ancestors, api.AncestorStatus{AncestorRef: api.ParentRef{Name: fmt.Sprint("edge-", i)}})
	}
	for object, want := range map[api.Object]int{new(api.XBackend): 32, new(api.XTelemetryPolicy): 16} {
		merged, changed := api.MergeStatus(object, computed, "example.com/ours", time.Now())
		if got := len(merged.(*api.PolicyStatus).Ancestors); got != want || !changed {
			t.Errorf("%T: got %d ancestors (changed: %t), want %d", object, got, changed, want)
		}
	}
}

func TestMergeAddresses(t *testing.T) {
	status := func(routability *string, conditions ...api.Condition) api.GatewayStatus {
		return api.GatewayStatus{Addresses: []api.Address{{Value: "192.0.2.1", Routability: routability}}, Conditions: conditions}
	}
	for name, test := range map[string]struct {
		stored, computed api.GatewayStatus
		changed          bool
	}{
		"the same routability":           {status(new("Cluster")), status(new("Cluster")), false},
		"another routability":            {status(nil), status(new("Cluster")), true},
		"an empty one that was dropped":  {status(nil), status(new("")), false},
		"a condition no longer computed": {status(nil, api.Condition{Type: "AddressesAssigned", Status: "True"}), status(nil), true},
	} {
		if _, changed := api.MergeStatus(&api.Gateway{Status: test.stored}, &test.computed, "example.com/ours", time.Now()); changed != test.changed {
			t.Errorf("%s: got changed %t", name, changed)
		}
	}
}
