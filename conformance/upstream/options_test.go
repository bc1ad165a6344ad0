//go:build cluster

package upstream

import (
	"fmt"
	"testing"

	"github.com/routekit/routekit/conformance/upstream/internal/cluster"
)

// TestControllerOptions checks what route/controller does only when asked to.
func TestControllerOptions(t *testing.T) {
	c := cluster.Start(t, "experimental")
	install(t, c)
	for i, test := range []struct {
		name string
		run  func(*testing.T, *site)
	}{
		{"ReadyMeansEveryReplicaAnswers", testReadyEverywhere},
		{"ReadyWaitsForItsThreshold", testReadyThreshold},
		{"SilentReplicaTimesOut", testSilentReplica},
		{"DNSEndpointsFollowTheirRoutes", testDNSEndpoints},
		{"OtherNamespacesAreNotRead", testNamespaces},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, newSite(t, c, fmt.Sprint("option", i))) })
	}
}

// routeTo returns an HTTPRoute from NAME.test to a Service.
func routeTo(name, service string) string {
	return `
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: ` + name + `, namespace: $NAME}
spec:
  parentRefs: [{name: edge}]
  hostnames: [` + name + `.test]
  rules: [{backendRefs: [{name: ` + service + `, port: 80}]}]
`
}

func testDNSEndpoints(t *testing.T, s *site) {
	const records = `{range .spec.endpoints[*]}{.dnsName} {.recordType} {.targets[*]};{end}`
	s.ApplyFile(t, deployDir+"rbac-dns.yaml")
	r := s.start("-dns")
	s.settle(r)

	// The CRD may come later, and a name may be taken.
	s.ApplyFile(t, "testdata/dnsendpoint-crd.yaml")
	s.apply(`
apiVersion: externaldns.k8s.io/v1alpha1
kind: DNSEndpoint
metadata: {name: taken-httproute, namespace: $NAME}
spec: {endpoints: [{dnsName: theirs.test, recordType: A, targets: [192.0.2.9]}]}
---` + routeTo("taken", "v1") + "---" + routeTo("cart", "v1"))
	s.await("DNSEndpoint/shop-httproute", records+"{.metadata.ownerReferences[*].uid}", "shop.test A "+edge+";"+s.read("HTTPRoute/shop", "{.metadata.uid}"))
	s.await("DNSEndpoint/cart-httproute", records, "cart.test A "+edge+";")

	s.patch("Gateway/edge", `{"metadata": {"annotations": {"external-dns.alpha.kubernetes.io/target": "lb.example.com"}}}`)
	s.await("DNSEndpoint/cart-httproute", records, "cart.test CNAME lb.example.com;")
	s.patch("DNSEndpoint/cart-httproute", `{"spec": {"endpoints": []}}`)
	s.await("DNSEndpoint/cart-httproute", records, "cart.test CNAME lb.example.com;")
	s.awaitQuiet(r)

	// A name that two routes share stays when one of them goes.
	s.patch("HTTPRoute/cart", `{"spec": {"hostnames": ["shop.test"]}}`)
	s.await("DNSEndpoint/cart-httproute", "", "absent")
	check(t, s.Client.Delete(t.Context(), s.object("HTTPRoute/shop")))
	s.await("DNSEndpoint/shop-httproute", "", "absent")
	s.await("DNSEndpoint/cart-httproute", records, "shop.test CNAME lb.example.com;")

	s.patch("Gateway/edge", `{"spec": {"gatewayClassName": "theirs"}}`)
	s.await("DNSEndpoint/cart-httproute", "", "absent")
	s.await("DNSEndpoint/taken-httproute", records, "theirs.test A 192.0.2.9;")
}

func testNamespaces(t *testing.T, s *site) {
	s.patch("Gateway/edge", `{"spec": {"listeners": [{"name": "http", "protocol": "HTTP", "port": 80, "allowedRoutes": {"namespaces": {"from": "All"}}}]}}`)
	tenants := make(map[string]*site)
	for _, name := range []string{"hidden", "watched"} {
		tenants[name] = &site{Cluster: s.Cluster, t: t, name: s.name + name}
		tenants[name].apply(`
apiVersion: v1
kind: Namespace
metadata: {name: $NAME}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: guest, namespace: $NAME}
spec:
  parentRefs: [{name: edge, namespace: ` + s.name + `}]
  hostnames: [` + name + `.test]`)
	}
	r := s.start("-watch-namespaces", s.name+","+tenants["watched"].name)
	tenants["watched"].await("HTTPRoute/guest", condition(".parents[*]", "Accepted"), "True")
	s.awaitAnswer(edge, "shop.test/", "v1")
	s.awaitAnswer(edge, "watched.test/", "500") // it has no backend
	s.awaitAnswer(edge, "hidden.test/", "404")
	s.awaitQuiet(r)
	tenants["hidden"].await("HTTPRoute/guest", "{.status}", "")
}
