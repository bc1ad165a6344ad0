package status_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/stagetest"
	"github.com/routekit/routekit/route/internal/status"
)

var (
	invalid = status.Faultf(status.Invalid, "one")
	pending = status.Faultf(status.Pending, "two")
)

func TestFaults(t *testing.T) {
	var none *status.Fault
	for _, test := range []struct {
		got  *status.Fault
		want string
	}{
		{none.And(nil).WithReason(status.Invalid).InRule(1), "ok"},
		{status.FaultIn(status.Invalid, "field", none.Err()), "ok"},
		{status.FaultIn(status.Invalid, "field", pending.Err()), "Invalid: field: two"},
		{none.And(invalid).And(nil), "Invalid: one"},
		{invalid.And(pending).And(invalid).And(pending), "Invalid: one; two"},
		{status.Faultf(status.Invalid, "ones").And(invalid), "Invalid: ones; one"},
		{invalid.WithReason(status.Pending).InRule(3), "Pending: rule 3: one"},
	} {
		if got := stagetest.Fault(test.got); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

func TestMessagesFitInKubernetes(t *testing.T) {
	long := status.Faultf(status.Invalid, "x%s", strings.Repeat("é", 20_000))
	message := status.RouteReady(1, long).Message
	if len(message) != 32767 || !utf8.ValidString(message) || long.And(invalid) != long {
		t.Errorf("the message has %d bytes, is not valid, or goes on growing", len(message))
	}
}

func TestConditions(t *testing.T) {
	listener := func(l status.Listener) api.Conditions {
		return status.ListenerSet(status.Parent{Generation: 7, Listeners: []status.Listener{l}}).Listeners[0].Conditions
	}
	gateway := func(p status.Parent, g status.GatewayOnly) api.Conditions {
		p.Generation = 7
		return status.Gateway(p, g).Conditions
	}
	for i, test := range []struct {
		got   api.Conditions
		count int
		want  string
	}{
		{status.GatewayClass(7, invalid, nil).Conditions, 1, "Accepted=False/Invalid"},
		{listener(status.Listener{}), 4, ""},
		{listener(status.Listener{NotAccepted: invalid, Unresolved: pending}), 4, "Accepted=False/Invalid ResolvedRefs=False/Pending"},
		{listener(status.Listener{NotProgrammed: invalid, Conflict: pending, Overlap: invalid}), 5, "Programmed=False/Invalid Conflicted=True/Pending OverlappingTLSConfig=True/Invalid"},
		{gateway(status.Parent{}, status.GatewayOnly{}), 3, ""},
		{gateway(status.Parent{RejectedListeners: pending}, status.GatewayOnly{UnresolvedListeners: invalid}), 3, "Accepted=True/Pending ResolvedRefs=False/ListenersNotResolved"},
		{gateway(status.Parent{NotAccepted: invalid, RejectedListeners: pending}, status.GatewayOnly{Unresolved: pending, UnresolvedListeners: invalid}), 3, "Accepted=False/Invalid ResolvedRefs=False/Pending"},
		{gateway(status.Parent{}, status.GatewayOnly{IsDefault: true, AllowsInsecure: true}), 5, "DefaultGateway=True/DefaultGateway InsecureFrontendValidationMode=True/ConfigurationChanged"},
		{status.RouteParent(7, nil, nil, nil), 2, ""},
		{status.RouteParent(7, nil, pending, invalid), 3, "ResolvedRefs=False/Pending PartiallyInvalid=True/Invalid"},
		{status.RouteParent(7, pending, nil, invalid), 2, "Accepted=False/Pending"},
		{status.PolicyAncestor(7, invalid, pending), 2, "Accepted=False/Invalid ResolvedRefs=False/Pending"},
		{status.KnativeRoute(7, nil, nil), 3, "AllTrafficAssigned=True/AllTrafficAssigned IngressReady=True/IngressReady Ready=True/Ready"},
		{status.KnativeRoute(7, nil, pending), 3, "AllTrafficAssigned=True/AllTrafficAssigned IngressReady=Unknown/Pending Ready=Unknown/Pending"},
		{status.KnativeRoute(7, invalid, nil), 3, "AllTrafficAssigned=False/Invalid IngressReady=Unknown/Invalid Ready=False/Invalid"},
		{status.KnativeRoute(7, nil, invalid), 3, "AllTrafficAssigned=True/AllTrafficAssigned IngressReady=False/Invalid Ready=False/Invalid"},
	} {
		if got := strings.Join(stagetest.Unusual(test.got), " "); got != test.want || len(test.got) != test.count || test.got[0].ObservedGeneration != 7 {
			t.Errorf("case %d: got %+v, want %d with %s", i, test.got, test.count, test.want)
		}
	}
}

func TestProblems(t *testing.T) {
	object := &api.Gateway{Metadata: api.ObjectMeta{Namespace: "a", Name: "g", Source: api.Source{File: "f", Line: 1, Listeners: []int{5, 9}}}}
	parent := status.Parent{NotProgrammed: pending, Listeners: []status.Listener{{Name: "good"}, {Name: "bad", NotAccepted: invalid, Conflict: invalid}}}
	const ofParent = "f:1: Gateway/a/g: Programmed=False (Pending): two\n" +
		"f:9: Gateway/a/g: listener bad: Accepted=False (Invalid), Conflicted=True (Invalid): one"
	const alone = "f:1: Gateway/a/g: Accepted=False (Invalid): one"
	rejected := status.GatewayClass(1, invalid, nil)
	for _, test := range []struct {
		status api.Status
		want   string
	}{
		{status.Gateway(parent, status.GatewayOnly{UnresolvedListeners: invalid}), ofParent},
		{status.ListenerSet(parent), ofParent},
		{rejected, alone},
		{&api.PolicyStatus{Ancestors: []api.AncestorStatus{{Conditions: rejected.Conditions}}}, alone},
		{&api.KnativeRouteStatus{Conditions: rejected.Conditions}, alone},
	} {
		if got := api.Problems(status.Problems(object, test.status)).Error(); got != test.want {
			t.Errorf("%T:\n%s\nwant:\n%s", test.status, got, test.want)
		}
	}
	whole, inRule := status.ProblemAt(object, status.NoRule), status.ProblemAt(object, 0)
	if whole.Rule != nil || status.CompareProblems(whole, inRule) >= 0 {
		t.Errorf("%+v does not come before %+v", whole, inRule)
	}
}

func ExampleRouteParent() {
	missing := status.Faultf(status.BackendNotFound, "Service/shop/cart does not exist")
	for _, c := range status.RouteParent(1, nil, missing.InRule(0), nil) {
		fmt.Printf("%s=%s %s %q\n", c.Type, c.Status, c.Reason, c.Message)
	}
	// Output:
	// Accepted=True Accepted ""
	// ResolvedRefs=False BackendNotFound "rule 0: Service/shop/cart does not exist"
}
