package controller

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

const onePod = `{addresses: [10.0.0.1]}`

// expect checks the reason of the route's Ready, followed by "held" if it is.
func (r *rig) expect(ready *readiness, want string) {
	r.t.Helper()
	ready.sweep(func(api.Key) {})
	v := ready.judge(routeKey)
	got := v.status.(*api.RouteStatus).Parents[0].Conditions.Get("Ready").Reason
	if v.hold {
		got += " held"
	}
	if got != want {
		r.t.Errorf("got %s, want %s", got, want)
	}
}

func readyAt(generation string) string {
	return `status: {parents: [{parentRef: {name: edge}, controllerName: example.com/test,
  conditions: [{type: Ready, status: "True", reason: Ready, observedGeneration: ` + generation + `}]}]}`
}

func TestReadyWaitsForEveryReplica(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Config{Ready: &ReadyConfig{}})
		ready := newReadiness(r.Controller)
		r.apply(httpRoute(1, toCart))
		withoutPods := r.served.reached
		r.apply(endpoints("a", onePod))
		r.report("b", report{Serves: r.served.reached})
		r.report("c", report{Serves: withoutPods})
		r.expect(ready, "AwaitingReplicas held")
		time.Sleep(readyGrace)
		r.expect(ready, "AwaitingReplicas")

		r.report("c", report{Serves: r.question.get()})
		r.expect(ready, "Ready")
		r.apply(httpRoute(1, toCart) + readyAt("1"))
		r.report("new", report{})
		r.expect(ready, "Ready")

		// Replicas that keep the old pod's address would fail requests.
		r.apply(endpoints("a", `{addresses: [10.0.0.2]}`))
		r.expect(ready, "AwaitingReplicas held")
		for _, name := range []string{"b", "c", "new"} {
			r.report(name, report{Serves: r.served.reached})
		}
		r.expect(ready, "Ready")

		r.report("b", report{Serves: r.served.reached, Failures: failures{{Gateway: gatewayKey.String(), Port: 81}}})
		r.expect(ready, "Ready")
		r.report("b", report{Serves: r.served.reached, Failures: failures{{Gateway: gatewayKey.String(), Port: 80}}})
		r.expect(ready, "AwaitingReplicas held")
		r.report("b", report{Serves: r.served.reached})
		r.expect(ready, "Ready")

		r.apply(httpRoute(2, toCart) + readyAt("1"))
		r.expect(ready, "AwaitingReplicas")
	})
}

func TestReadySparesReplicas(t *testing.T) {
	r := newRig(t, Config{Ready: &ReadyConfig{Replicas: route.WhenAllBut(1)}})
	r.report("b", report{})
	r.report("c", report{})
	r.apply(httpRoute(1, toCart) + "---" + endpoints("a", onePod))
	ready := newReadiness(r.Controller)
	if got := ready.judge(routeKey).status.(*api.RouteStatus).Parents[0].Conditions.Get("Ready"); got.Status != "False" {
		t.Errorf("with one replica of three, got %v", got)
	}
	r.report("b", report{Serves: r.served.reached})
	r.expect(ready, "Ready")
}

func TestNewLeaderTrustsAStoredReady(t *testing.T) {
	r := newRig(t, Config{Ready: &ReadyConfig{}})
	r.report("starting", report{})
	r.apply(endpoints("a", onePod) + "\n---" + httpRoute(1, toCart) + readyAt("1"))
	r.expect(newReadiness(r.Controller), "Ready")
	r.apply(httpRoute(2, toCart) + readyAt("1"))
	r.expect(newReadiness(r.Controller), "AwaitingReplicas")
}

func TestReadyNeedsAWayThrough(t *testing.T) {
	const (
		unready     = `{addresses: [10.0.0.2], conditions: {ready: false}}`
		terminating = `{addresses: [10.0.0.2], conditions: {ready: false, terminating: true}}`
		redirect    = `{filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]}`
		auth        = `{filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, http: {}, backendRef: {name: cart, port: 80}}}]}`
		external    = "\n---\n{apiVersion: v1, kind: Service, metadata: {name: cart, namespace: shop}, spec: {type: ExternalName, externalName: cart.test}}"
	)
	gateway := strings.Split(site, "---")[1]
	withoutCertificate := func(hostname string) string {
		return "\n---" + strings.Replace(gateway, "generation: 1", "generation: 2", 1)[:strings.Index(gateway, "listeners: [")] +
			`listeners: [{name: http, protocol: HTTP, port: 80}, {name: https, protocol: HTTPS, port: 443, hostname: ` + hostname + `, tls: {certificateRefs: [{name: missing}]}}]`
	}
	withAuth := func(service string) string {
		return "\n---" + strings.Replace(gateway, "generation: 1", "generation: 2", 1)[:strings.Index(gateway, "listeners: [")] +
			`listeners: [{name: http, protocol: HTTP, port: 80, filters: {requests: [{type: ExternalAuth,
    externalAuth: {protocol: HTTP, http: {}, backendRef: {name: ` + service + `, port: 80}}}]}}]`
	}
	named := httpRoute(1, redirect) + "  hostnames: [cart.test]"
	for name, test := range map[string]struct {
		objects, want string
		serveErr      error
	}{
		"no endpoints":           {objects: httpRoute(1, toCart), want: "AwaitingEndpoints"},
		"an unready pod":         {objects: httpRoute(1, toCart) + "---" + endpoints("a", onePod+","+unready), want: "AwaitingEndpoints"},
		"a terminating pod":      {objects: httpRoute(1, toCart) + "---" + endpoints("a", onePod+","+terminating), want: "Ready"},
		"a pod in two slices":    {objects: httpRoute(1, toCart) + "---" + endpoints("a", unready) + "\n---" + endpoints("b", `{addresses: [10.0.0.2]}`), want: "Ready"},
		"a weight of zero":       {objects: httpRoute(1, `{backendRefs: [{name: cart, port: 80, weight: 0}]}`), want: "Ready"},
		"an external name":       {objects: httpRoute(1, toCart) + external, want: "Ready"},
		"an idle auth server":    {objects: httpRoute(1, auth), want: "AwaitingEndpoints"},
		"a missing Service":      {objects: httpRoute(1, `{backendRefs: [{name: missing, port: 80}]}`), want: "AwaitingReferences"},
		"its certificate":        {objects: named + withoutCertificate("cart.test"), want: "AwaitingGateway"},
		"another certificate":    {objects: named + withoutCertificate("other.test"), want: "Ready"},
		"a listener's idle auth": {objects: named + withAuth("cart"), want: "AwaitingEndpoints"},
		"a listener's auth":      {objects: named + withAuth("cart") + "\n---" + endpoints("a", onePod), want: "Ready"},
		"a listener's lost auth": {objects: named + withAuth("missing"), want: "AwaitingGateway"},
		"a failed data plane":    {objects: named, serveErr: errors.New("busy"), want: "AwaitingGateway"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Config{Ready: &ReadyConfig{}, Options: []route.Option{route.AllowExternalNames()}})
			r.serveErr = test.serveErr
			r.apply(test.objects)
			r.expect(newReadiness(r.Controller), test.want)
		})
	}
}

func TestReplicaReportsOnlyWhenAsked(t *testing.T) {
	r := newRig(t, Config{Ready: &ReadyConfig{}})
	m := &member{Controller: r.Controller}
	expect := func(when string, want bool) {
		t.Helper()
		composed, news := m.compose()
		if news != want {
			t.Errorf("%s: news is %t", when, news)
		}
		if news {
			m.written = composed
		}
	}
	r.apply(httpRoute(1, toCart))
	expect("not asked", false)
	r.report("leader", report{Asks: r.served.changed})
	expect("asked", true)
	if !m.written.Serves.covers(r.served.changed) {
		t.Errorf("it answered %v", m.written.Serves)
	}
	r.apply(httpRoute(2, toCart))
	expect("after its answer", false)
	r.serveErr = errors.New("busy")
	r.apply(httpRoute(3, toCart))
	expect("failing", true)
}

func TestMarksCompareAsNumbers(t *testing.T) {
	if nine, ten := (marks{"a": "9"}), (marks{"a": "10"}); nine.covers(ten) || !ten.covers(nine) || (marks{}).covers(nine) || ten.with(nine)["a"] != "10" {
		t.Error("9 should come before 10, and no mark before both")
	}
}
