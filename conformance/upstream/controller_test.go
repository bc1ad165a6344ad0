//go:build cluster

package upstream

import (
	"fmt"
	"maps"
	"net"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/routekit/routekit/conformance/upstream/internal/cluster"
)

// TestController checks what the official suite does not. Its subtests share an
// API server, and each has its own site and its own replicas.
func TestController(t *testing.T) {
	c := cluster.Start(t, "experimental")
	install(t, c)
	for i, test := range []struct {
		name string
		run  func(*testing.T, *site)
	}{
		{"SettledControllerMakesNoWrites", testSettled},
		{"RestartChangesNoStatus", testRestart},
		{"OtherControllersEntriesSurvive", testOtherController},
		{"OverwrittenStatusIsPutRight", testOverwrittenStatus},
		{"PodChurnCompilesNothing", testPodChurn},
		{"ServiceFollowsItsGateway", testService},
		{"BusyPortIsTriedAgain", testBusyPort},
		{"TimeoutIsRetriedAndResetIsNot", testRetries},
		{"TwoReplicasAnswerAlike", testTwoReplicas},
		{"DeposedLeaderKeepsServing", testDeposedLeader},
		{"TaggedRouteGetsPlaceholdersAndURLs", testKnative},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, newSite(t, c, fmt.Sprint("site", i))) })
	}
}

// written lists the objects of a site that the controller writes to.
var written = []string{
	"Gateway/edge", "ListenerSet/extra", "HTTPRoute/shop", "BackendTLSPolicy/secure",
	"Service/edge-routekit", "EndpointSlice/edge-routekit",
}

func (s *site) versions() map[string]string {
	versions := make(map[string]string)
	for _, ref := range append([]string{"GatewayClass/" + s.name}, written...) {
		versions[ref] = s.read(ref, "{.metadata.resourceVersion}")
	}
	return versions
}

func compiles(t *testing.T, r *cluster.Replica) float64 {
	t.Helper()
	n, err := r.Metric("routekit_compiles_total")
	check(t, err)
	return n
}

func testSettled(t *testing.T, s *site) {
	r := s.start()
	s.settle(r)
	if len(withoutSyncs(r.Writes(t))) < len(written) {
		t.Fatalf("the audit log misses writes: %v", r.Writes(t))
	}

	// An annotation has each object compiled, and its status merged, again.
	writes := s.writesDuring(r, func() {
		for _, ref := range append([]string{"Service/v1"}, written...) {
			s.patch(ref, `{"metadata": {"annotations": {"touched": "yes"}}}`)
		}
	})
	if len(writes) > 0 {
		t.Errorf("the controller wrote %v", writes)
	}
}

func testRestart(t *testing.T, s *site) {
	const pool = "10.245.0.0/24"
	s.patch("Gateway/edge", `{"spec": {"addresses": [{"value": "`+edge+`"}]}}`)
	first := s.start("-addresses", pool)
	s.settle(first)

	// Only the stored status now says which address of the pool is the Gateway's.
	s.patch("Gateway/edge", `{"spec": {"addresses": null}}`)
	s.await("Gateway/edge", `{.status.conditions[0].observedGeneration}`, "3")
	s.await("EndpointSlice/edge-routekit", `{.metadata.annotations.routekit/gateway-generation}`, "3")
	s.awaitQuiet(first)
	before := s.versions()
	first.Stop(t)

	second := s.start("-addresses", pool)
	if got, err := ask(edge, "shop.test/new", nil); err != nil || got.String() != "v2" {
		t.Errorf("the first answer once ready is %v, %v, want v2", got, err)
	}
	s.awaitQuiet(second)
	if writes := withoutSyncs(second.Writes(t)); len(writes) > 0 {
		t.Errorf("the new process wrote %v", writes)
	}
	if after := s.versions(); !maps.Equal(before, after) {
		t.Errorf("resource versions went from %v to %v", before, after)
	}
}

func (s *site) patchStatus(ref, operations string) {
	s.t.Helper()
	check(s.t, s.Client.Status().Patch(s.t.Context(), s.object(ref), client.RawPatch(types.JSONPatchType, []byte(operations))))
}

func testOtherController(t *testing.T, s *site) {
	r := s.start()
	s.settle(r)
	const audited = `{"type": "example.net/Audited", "status": "True", "reason": "Done", "message": "",
		"lastTransitionTime": "2020-01-01T00:00:00Z"}`
	s.patchStatus("HTTPRoute/shop", `[{"op": "add", "path": "/status/parents/0", "value":
		{"parentRef": {"name": "theirs"}, "controllerName": "example.net/other", "conditions": [`+audited+`]}}]`)
	s.patchStatus("BackendTLSPolicy/secure", `[{"op": "add", "path": "/status/ancestors/0", "value":
		{"ancestorRef": {"name": "theirs"}, "controllerName": "example.net/other", "conditions": [`+audited+`]}}]`)
	s.patchStatus("Gateway/edge", `[{"op": "add", "path": "/status/conditions/0", "value": `+audited+`}]`)
	theirParent := s.read("HTTPRoute/shop", "{.status.parents[0]}")
	theirAncestor := s.read("BackendTLSPolicy/secure", "{.status.ancestors[0]}")
	theirCondition := s.read("Gateway/edge", "{.status.conditions[0]}")

	s.patch("HTTPRoute/shop", `{"spec": {"parentRefs": [{"name": "theirs"}, {"name": "edge", "sectionName": "http"}]}}`)
	s.await("HTTPRoute/shop", "{.status.parents[0]} {.status.parents[*].parentRef.sectionName}", theirParent+" http")

	// Leaving our Gateway takes our entries away, and only those.
	s.patch("HTTPRoute/shop", `{"spec": {"parentRefs": [{"name": "theirs"}]}}`)
	s.await("HTTPRoute/shop", "{.status.parents[*]}", theirParent)
	s.await("BackendTLSPolicy/secure", "{.status.ancestors[*]}", theirAncestor)
	s.await("Gateway/edge", "{.status.conditions[0]} {.status.listeners[0].attachedRoutes}", theirCondition+" 0")
	s.awaitQuiet(r)
}

func testOverwrittenStatus(t *testing.T, s *site) {
	r := s.start()
	s.settle(r)
	before := compiles(t, r)
	s.patchStatus("HTTPRoute/shop", `[{"op": "replace", "path": "/status/parents", "value": []}]`)
	s.await("HTTPRoute/shop", condition(".parents[*]", "Accepted"), "True")
	if after := compiles(t, r); after != before {
		t.Errorf("changes of status alone compiled %v tables", after-before)
	}
}

func testPodChurn(t *testing.T, s *site) {
	r := s.start()
	s.settle(r)
	before := compiles(t, r)
	for range 3 {
		s.patch("Deployment/v1", `{"spec": {"replicas": 0}}`)
		s.awaitAnswer(edge, "shop.test/", "503")
		s.patch("Deployment/v1", `{"spec": {"replicas": 3}}`)
		s.awaitPods(edge, "shop.test/", 3)
	}
	if after := compiles(t, r); after != before {
		t.Errorf("pods coming and going compiled %v tables", after-before)
	}

	s.patch("HTTPRoute/shop", `{"spec": {"hostnames": ["store.test"]}}`)
	s.awaitAnswer(edge, "store.test/", "v1")
	if compiles(t, r) == before {
		t.Error("the count misses a real compile")
	}
}

func testService(t *testing.T, s *site) {
	const service, slice = "Service/edge-routekit", "EndpointSlice/edge-routekit"
	r := s.start()
	s.settle(r)
	s.await(slice, "{.endpoints[*].addresses[*]} {.metadata.labels.team}", edge+" shop")

	s.patch("Gateway/edge", `{"spec": {"infrastructure": {"labels": {"team": null, "tier": "web"}}}}`)
	s.await(service, "{.metadata.labels.team},{.metadata.labels.tier}", ",web")
	s.patch("ListenerSet/extra", `{"spec": {"listeners": [{"name": "more", "protocol": "TCP", "port": 81}]}}`)
	s.await(service, "{.spec.ports[*].name}", "tcp-80 tcp-81")
	check(t, s.Client.Delete(t.Context(), s.object(service)))
	s.await(service, "{.spec.ports[*].name}", "tcp-80 tcp-81")

	s.patch("Gateway/edge", `{"spec": {"gatewayClassName": "theirs"}}`)
	s.await(service, "", "absent")
	s.await(slice, "", "absent")
	if got, err := ask(edge, "shop.test/", nil); err == nil {
		t.Errorf("another controller's Gateway answers %v", got)
	}

	// A Service that has the name first keeps it.
	s.apply(`
apiVersion: v1
kind: Service
metadata: {name: edge-routekit, namespace: $NAME}
spec: {ports: [{name: theirs, port: 1}]}`)
	s.awaitQuiet(r)
	s.patch("Gateway/edge", `{"spec": {"gatewayClassName": "`+s.name+`"}}`)
	s.awaitAnswer(edge, "shop.test/", "v1")
	s.awaitQuiet(r)
	s.await(service, "{.spec.ports[*].name}", "theirs")
}

func testBusyPort(t *testing.T, s *site) {
	busy, err := net.Listen("tcp", edge+":80")
	check(t, err)
	s.start()
	programmed := condition("", "Programmed") + " " + condition(".listeners[0]", "Programmed")
	s.await("Gateway/edge", programmed, "False False")
	if message := s.read("Gateway/edge", `{.status.conditions[?(@.type=="Programmed")].message}`); !strings.Contains(message, "cannot open tcp port 80") {
		t.Errorf("the message is %q", message)
	}
	check(t, busy.Close())
	s.await("Gateway/edge", programmed, "True True")
	s.awaitAnswer(edge, "shop.test/", "v1")
}

// testRetries covers what the suite has no test for: a slow backend is tried again,
// and one that resets the connection is not, since it may have acted on the request.
func testRetries(t *testing.T, s *site) {
	s.settle(s.start())
	s.apply(`
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: retry, namespace: $NAME}
spec:
  parentRefs: [{name: edge}]
  hostnames: [retry.test]
  rules:
  - backendRefs: [{name: v1, port: 80}]
    retry: {attempts: 5}
    timeouts: {backendRequest: 1s}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackendTrafficPolicy
metadata: {name: budget, namespace: $NAME}
spec:
  targetRefs: [{group: "", kind: Service, name: v1}]
  retryConstraint: {minRetryRate: {count: 100, interval: 1s}}`)
	s.await("HTTPRoute/retry", condition(".parents[*]", "Accepted"), "True")
	s.await("XBackendTrafficPolicy/budget", condition(".ancestors[*]", "Accepted"), "True")

	// For each uuid the backend resets, or is slow and then fails, so many times.
	for _, test := range []struct{ target, want string }{
		{"retry.test/retry/?uuid=a&succeedAfter=4", "503"},
		{"retry.test/retry/?uuid=c&succeedAfter=1&responseCode=500&delayRetry=2500ms", "v1"},
		{"shop.test/retry/?uuid=d&succeedAfter=1&responseCode=500", "500"},
	} {
		if got, err := ask(edge, test.target, nil); err != nil || got.String() != test.want {
			t.Errorf("%s: got %v, %v, want %s", test.target, got, err, test.want)
		}
	}
}
