package api_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/route/api"
)

// mergeTime has a zone and a fraction of a second, which a stored time lacks.
var mergeTime = time.Date(2026, time.March, 2, 10, 0, 0, 500, time.FixedZone("CET", 3600))

// mergeKinds makes an empty object and an empty status of each kind.
var mergeKinds = map[string]func() (api.Object, api.Status){
	"GatewayClass":          mergeKind[api.GatewayClass, api.GatewayClassStatus],
	"Gateway":               mergeKind[api.Gateway, api.GatewayStatus],
	"ListenerSet":           mergeKind[api.ListenerSet, api.ListenerSetStatus],
	"HTTPRoute":             mergeKind[api.HTTPRoute, api.RouteStatus],
	"GRPCRoute":             mergeKind[api.GRPCRoute, api.RouteStatus],
	"TLSRoute":              mergeKind[api.TLSRoute, api.RouteStatus],
	"TCPRoute":              mergeKind[api.TCPRoute, api.RouteStatus],
	"UDPRoute":              mergeKind[api.UDPRoute, api.RouteStatus],
	"BackendTLSPolicy":      mergeKind[api.BackendTLSPolicy, api.PolicyStatus],
	"XBackendTrafficPolicy": mergeKind[api.XBackendTrafficPolicy, api.PolicyStatus],
	"Route":                 mergeKind[api.KnativeRoute, api.KnativeRouteStatus],
}

func mergeKind[O, S any]() (api.Object, api.Status) {
	return any(new(O)).(api.Object), any(new(S)).(api.Status)
}

func TestMergeStatus(t *testing.T) {
	data, err := os.ReadFile("testdata/merge.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Tests []struct {
			Name, Kind             string
			Stored, Computed, Want any
		}
	}
	if err := yaml.Unmarshal(data, &file); err != nil || len(file.Tests) == 0 {
		t.Fatalf("read %d tests: %v", len(file.Tests), err)
	}
	for _, test := range file.Tests {
		t.Run(test.Name, func(t *testing.T) {
			object, computed := mergeKinds[test.Kind]()
			*object.Meta() = api.ObjectMeta{Namespace: "shop", Generation: 2}
			throughJSON(t, map[string]any{"status": test.Stored}, object)
			throughJSON(t, test.Computed, computed)
			if test.Computed == nil {
				computed = nil
			}
			var before, after any
			throughJSON(t, []any{object, computed}, &before)

			merged, changed := api.MergeStatus(object, computed, "us", mergeTime)
			if throughJSON(t, []any{object, computed}, &after); !cmp.Equal(before, after) {
				t.Errorf("the arguments were modified:\n%s", cmp.Diff(before, after))
			}
			if changed != (test.Want != nil) {
				t.Fatalf("changed = %t with %+v", changed, merged)
			}
			if !changed {
				return
			}
			var got, want any
			throughJSON(t, merged, &got)
			throughJSON(t, test.Want, &want)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("merged status (-want +got):\n%s", diff)
			}
			checkSettled(t, test.Kind, merged, computed)
		})
	}
}

// checkSettled stores a merged status, and checks that it needs no second write.
func checkSettled(t *testing.T, kind string, merged, computed api.Status) {
	t.Helper()
	object, _ := mergeKinds[kind]()
	object.Meta().Namespace = "shop"
	throughJSON(t, map[string]any{"status": merged}, object)
	if _, changed := api.MergeStatus(object, computed, "us", mergeTime.Add(time.Hour)); changed {
		t.Error("the merged status, once stored, needs another write")
	}
}

func throughJSON(t *testing.T, from, to any) {
	t.Helper()
	data, err := json.Marshal(from)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, to); err != nil {
		t.Fatal(err)
	}
}

func TestMergeStatusLeavesOutWhatDoesNotFit(t *testing.T) {
	var route api.HTTPRoute
	var policy api.BackendTLSPolicy
	var class api.GatewayClass
	for i := range 31 {
		name := fmt.Sprint("example.net/", i)
		route.Status.Parents = append(route.Status.Parents, api.ParentStatus{ControllerName: name})
		if i < 15 {
			policy.Status.Ancestors = append(policy.Status.Ancestors, api.AncestorStatus{ControllerName: name})
		}
		if i < 7 {
			class.Status.Conditions = append(class.Status.Conditions, api.Condition{Type: name})
		}
	}
	first, second := api.ParentRef{Name: "first"}, api.ParentRef{Name: "second"}
	for _, test := range []struct {
		object   api.Object
		computed api.Status
		foreign  int
	}{
		{&route, &api.RouteStatus{Parents: []api.ParentStatus{{ParentRef: first}, {ParentRef: second}}}, 31},
		{&policy, &api.PolicyStatus{Ancestors: []api.AncestorStatus{{AncestorRef: first}, {AncestorRef: second}}}, 15},
		{&class, &api.GatewayClassStatus{Conditions: api.Conditions{{Type: "first"}, {Type: "second"}}}, 7},
	} {
		kind := test.object.Key().Kind
		merged, _ := api.MergeStatus(test.object, test.computed, "us", mergeTime)
		got := fmt.Sprint(merged)
		if strings.Count(got, "example.net") != test.foreign || !strings.Contains(got, "first") || strings.Contains(got, "second") {
			t.Errorf("%s: got %s, want %d foreign items and only the first of ours", kind, got, test.foreign)
		}
		checkSettled(t, kind, merged, test.computed)
	}
}

func TestMergeStatusMakesMessagesStorable(t *testing.T) {
	for message, wantLength := range map[string]int{
		strings.Repeat("é", 32768): 32768,
		strings.Repeat("é", 40000): 32768,
		"bad \xff\xfe bytes":       12,
	} {
		computed := &api.GatewayClassStatus{Conditions: api.Conditions{{Type: "Accepted", Message: message}}}
		merged, _ := api.MergeStatus(new(api.GatewayClass), computed, "us", mergeTime)
		got := merged.(*api.GatewayClassStatus).Conditions[0].Message
		if n := utf8.RuneCountInString(got); n != wantLength || !utf8.ValidString(got) {
			t.Errorf("%.20q became %.20q with %d characters, want %d valid ones", message, got, n, wantLength)
		}
		checkSettled(t, "GatewayClass", merged, computed)
	}
}

func TestMergeStatusWithdrawsForANilPointer(t *testing.T) {
	route := &api.HTTPRoute{Status: api.RouteStatus{Parents: []api.ParentStatus{{ControllerName: "us"}}}}
	merged, changed := api.MergeStatus(route, (*api.RouteStatus)(nil), "us", mergeTime)
	if parents := merged.(*api.RouteStatus).Parents; !changed || parents == nil || len(parents) > 0 {
		t.Errorf("got %#v, %t, want an empty list, true", parents, changed)
	}
}

func TestMergeStatusIgnoresWhatDoesNotApply(t *testing.T) {
	gateway := &api.GatewayStatus{Addresses: []api.Address{{Value: "192.0.2.1"}}}
	if merged, changed := api.MergeStatus(new(api.Service), gateway, "us", mergeTime); merged != nil || changed {
		t.Errorf("on a Service: got %v, %t, want nil, false", merged, changed)
	}
	route := &api.HTTPRoute{Status: api.RouteStatus{Parents: []api.ParentStatus{{ControllerName: "us"}}}}
	if _, changed := api.MergeStatus(route, gateway, "us", mergeTime); changed {
		t.Error("a Gateway's status changed a route")
	}
}
