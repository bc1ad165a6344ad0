//go:build cluster

package upstream

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/routekit/routekit/conformance/upstream/internal/cluster"
)

func TestXBackendSelector(t *testing.T) {
	c := cluster.Start(t, "experimental")
	install(t, c)
	testSelector(t, newSite(t, c, "selector"))
}

func testSelector(t *testing.T, s *site) {
	awaitServices := func(want string) {
		t.Helper()
		cluster.Eventually(t, func() error {
			var services corev1.ServiceList
			check(t, s.Client.List(t.Context(), &services, client.InNamespace(s.name)))
			got := ""
			for _, service := range services.Items {
				if spec := service.Spec; service.GenerateName != "" {
					got += fmt.Sprint(spec.ClusterIP, " ", spec.Selector, " ", len(spec.Ports), " ", spec.Ports[0].TargetPort.IntVal, ";")
				}
			}
			if got != want {
				return fmt.Errorf("the generated Services are %q, want %q", got, want)
			}
			return nil
		})
	}
	backend := func(labels, port string) string {
		return `
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackend
metadata: {name: pods, namespace: $NAME}
spec: {type: EndpointSelector, port: {number: ` + port + `}, endpointSelector: {matchLabels: {` + labels + `}}}
`
	}
	r := s.start()
	s.apply(backend("app: v1, track: none", "3001") + `---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: pods, namespace: $NAME}
spec:
  parentRefs: [{name: edge}]
  hostnames: [pods.test]
  rules: [{backendRefs: [{group: gateway.networking.x-k8s.io, kind: XBackend, name: pods}]}]`)
	awaitServices("None map[app:v1 track:none] 2 3001;")
	s.apply(backend("app: v2", "3000"))
	awaitServices("None map[app:v2] 2 3000;")
	s.awaitAnswer(edge, "pods.test/", "v2")
	s.awaitQuiet(r)
	check(t, s.Client.Delete(t.Context(), s.object("HTTPRoute/pods")))
	awaitServices("")
}
