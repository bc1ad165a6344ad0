//go:build cluster

package upstream

import (
	"errors"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/routekit/routekit/conformance/upstream/internal/cluster"
)

// TestInstall starts from the least that a cluster can have: the standard
// channel, and no optional CRD.
func TestInstall(t *testing.T) {
	c := cluster.Start(t, "standard")
	install(t, c)
	t.Run("DeploymentsArgumentsWork", func(t *testing.T) { testDeployment(t, newSite(t, c, "deployed")) })
	t.Run("MinimalControllerServes", func(t *testing.T) { testMinimal(t, newSite(t, c, "minimal")) })
	t.Run("HalfSyncedCacheIsNotUsed", func(t *testing.T) { testHalfSynced(t, newSite(t, c, "half")) })
	t.Run("DirectResponseCRDMayComeLater", func(t *testing.T) { testDirectResponse(t, newSite(t, c, "direct")) })
}

func testDeployment(t *testing.T, s *site) {
	var deployment appsv1.Deployment
	check(t, s.Client.Get(t.Context(), client.ObjectKey{Namespace: cluster.Namespace, Name: "routekit"}, &deployment))
	container := deployment.Spec.Template.Spec.Containers[0]
	expand := strings.NewReplacer("$(ADDRESSES)", edge+"/32", container.VolumeMounts[0].MountPath, "testdata")
	var args []string
	for _, arg := range container.Args {
		args = append(args, expand.Replace(arg))
	}
	s.settle(s.start(args...))
}

// testMinimal runs the program that docs/controller.md opens with.
func testMinimal(t *testing.T, s *site) {
	s.StartMinimal(t)
	s.await("Gateway/edge", condition("", "Programmed"), "True")
	s.await("HTTPRoute/shop", condition(".parents[*]", "Accepted"), "True")
	s.awaitAnswer(edge, "shop.test/new", "v2")
}

func testHalfSynced(t *testing.T, s *site) {
	first := s.start()
	s.settle(first)
	first.Stop(t)
	before := s.read("HTTPRoute/shop", "{.status}")

	// Without its policy, /secure would go to the backend in plain text.
	var role rbacv1.ClusterRole
	check(t, s.Client.Get(t.Context(), client.ObjectKey{Name: "routekit"}, &role))
	for i, rule := range role.Rules {
		role.Rules[i].Resources = slices.DeleteFunc(rule.Resources, func(r string) bool { return r == "backendtlspolicies" })
	}
	check(t, s.Client.Update(t.Context(), &role))

	r := s.startUnchecked()
	cluster.Eventually(t, func() error {
		// By the second retry, every other kind has long been read.
		lists := slices.DeleteFunc(r.Forbidden(t), func(req cluster.Request) bool { return req.Verb != "list" })
		if len(lists) < 3 {
			return errors.New("the controller does not keep trying to list policies")
		}
		return nil
	})
	if got, err := ask(edge, "shop.test/", nil); err == nil {
		t.Errorf("the Gateway answers %v", got)
	}
	if writes := r.Writes(t); r.Ready() == nil || len(writes) > 0 {
		t.Errorf("the controller is ready (%t), and wrote %v", r.Ready() == nil, writes)
	}

	install(t, s.Cluster)
	s.awaitAnswer(edge, "shop.test/secure", "500")
	s.awaitQuiet(r)
	s.await("HTTPRoute/shop", "{.status}", before)
}

func testDirectResponse(t *testing.T, s *site) {
	s.settle(s.start())
	s.apply(`
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: closed, namespace: $NAME}
spec:
  parentRefs: [{name: edge}]
  hostnames: [closed.test]
  rules:
  - filters:
    - type: ExtensionRef
      extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: closed}`)
	s.await("HTTPRoute/closed", condition(".parents[*]", "ResolvedRefs"), "False")
	s.awaitAnswer(edge, "closed.test/", "500")

	s.ApplyFile(t, deployDir+"directresponse-crd.yaml")
	s.apply(`
apiVersion: gateway.kgateway.dev/v1alpha1
kind: DirectResponse
metadata: {name: closed, namespace: $NAME}
spec: {status: 410, body: Gone fishing.}`)
	if got := s.awaitAnswer(edge, "closed.test/", "410"); got.body != "Gone fishing." {
		t.Errorf("the body is %q", got.body)
	}
	s.await("HTTPRoute/closed", condition(".parents[*]", "ResolvedRefs"), "True")
}
