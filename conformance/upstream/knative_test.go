//go:build cluster

package upstream

import (
	"testing"

	"github.com/routekit/routekit/conformance/upstream/internal/cluster"
)

const knativeSite = `
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: local, namespace: $NAME}
spec:
  gatewayClassName: $NAME
  listeners: [{name: http, protocol: HTTP, port: 80}]
  addresses: [{value: 10.245.0.0}]
---
apiVersion: v1
kind: Namespace
metadata: {name: knative-serving}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: config-domain, namespace: knative-serving}
data: {example.com: ""}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: config-gateway, namespace: knative-serving}
data:
  external-gateways: "[gateway: $NAME/edge]"
  local-gateways: "[gateway: $NAME/local]"
---
apiVersion: serving.knative.dev/v1
kind: Configuration
metadata: {name: store, namespace: $NAME}
status: {latestReadyRevisionName: v2}
---
apiVersion: serving.knative.dev/v1
kind: Route
metadata: {name: store, namespace: $NAME}
spec:
  traffic:
  - {revisionName: v1, percent: 100}
  - {configurationName: store, percent: 0, tag: beta}
`

// testKnative walks a Route through its life.
func testKnative(t *testing.T, s *site) {
	const local = "10.245.0.0"
	const urls = "{.status.url} {.status.traffic[*].url}"
	main, localMain := "store."+s.name+".example.com", "store."+s.name+".svc.cluster.local"
	s.ApplyFile(t, "testdata/knative-crds.yaml")
	s.ApplyFile(t, deployDir+"rbac-knative.yaml")
	s.apply(knativeSite)
	r := s.start("-knative", "-addresses", local+"/31")

	s.await("Route/store", condition("", "Ready")+" "+urls, "True http://"+main+" http://beta-"+main)
	for _, name := range []string{"store", "beta-store"} {
		s.await("Service/"+name, "{.metadata.ownerReferences[*].uid}", s.read("Route/store", "{.metadata.uid}"))
		s.await("EndpointSlice/"+name+".ipv4", "{.endpoints[*].addresses[*]}", local)
	}
	s.awaitAnswer(edge, main, "v1")
	s.awaitAnswer(edge, "beta-"+main, "v2")
	s.awaitAnswer(local, localMain, "v1")
	checkKnativeSettled(t, s, r)

	// Hide the tag.
	const visibility = `{.metadata.labels.networking\.knative\.dev/visibility}`
	s.patch("Service/beta-store", `{"metadata": {"labels": {"networking.knative.dev/visibility": "cluster-local"}}}`)
	s.await("Route/store", urls, "http://"+main+" http://beta-"+localMain)
	s.awaitAnswer(edge, "beta-"+main, "404")
	s.awaitAnswer(local, "beta-"+localMain, "v2")

	// Point the placeholders at the local Gateway's Service instead.
	s.apply(`
apiVersion: v1
kind: ConfigMap
metadata: {name: config-gateway, namespace: knative-serving}
data:
  external-gateways: "[gateway: $NAME/edge]"
  local-gateways: "[{gateway: $NAME/local, service: $NAME/local-routekit}]"`)
	s.await("Service/beta-store", "{.spec.externalName} "+visibility, "local-routekit."+s.name+".svc.cluster.local cluster-local")
	s.await("EndpointSlice/beta-store.ipv4", "", "absent")

	// A newer Route cannot have the tag's name, until the tag goes.
	s.apply(`
apiVersion: serving.knative.dev/v1
kind: Route
metadata: {name: beta-store, namespace: $NAME}
spec: {traffic: [{revisionName: v1, percent: 100}]}`)
	s.await("Route/beta-store", `{.status.conditions[?(@.type=="Ready")].reason}`, "NotOwned")
	s.patch("Route/store", `{"spec": {"traffic": [{"revisionName": "v2", "percent": 100}]}}`)
	s.await("Route/store", "{.status.observedGeneration} "+urls, "2 http://"+main+" ")
	s.await("Route/beta-store", condition("", "Ready"), "True")
	s.awaitAnswer(edge, main, "v2")
	s.awaitAnswer(edge, "beta-"+main, "v1")
	checkKnativeSettled(t, s, r)
}

func checkKnativeSettled(t *testing.T, s *site, r *cluster.Replica) {
	t.Helper()
	s.awaitQuiet(r)
	writes := s.writesDuring(r, func() {
		s.patch("Route/store", `{"metadata": {"annotations": {"seen": "`+s.read("Route/store", "{.metadata.resourceVersion}")+`"}}}`)
	})
	if len(writes) > 0 {
		t.Errorf("a settled Route drew the writes %v", writes)
	}
}
