//go:build cluster

package upstream

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/routekit/routekit/conformance/upstream/internal/cluster"
	"github.com/routekit/routekit/route/api"
)

// TestCluster checks what the other tests take for granted of Kubernetes.
func TestCluster(t *testing.T) {
	c := cluster.Start(t, "standard")
	_, err := c.Client.RESTMapper().RESTMapping(schema.GroupKind{Group: api.GroupCertificates, Kind: "ClusterTrustBundle"})
	check(t, err)

	c.Apply(t, `
{apiVersion: v1, kind: Namespace, metadata: {name: brief}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: orphan
  namespace: default
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: gone, uid: gone}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: echo, namespace: brief}
spec:
  selector: {matchLabels: {app: echo}}
  template:
    metadata: {labels: {app: echo}}
    spec: {containers: [{name: echo, image: echo-basic}]}`)
	cluster.Eventually(t, func() error {
		var pods corev1.PodList
		check(t, c.Client.List(t.Context(), &pods, client.InNamespace("brief")))
		if len(pods.Items) != 1 || pods.Items[0].Status.Phase != corev1.PodRunning {
			return fmt.Errorf("want one running pod, got %v", pods.Items)
		}
		return nil
	})

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "brief"}}
	check(t, c.Client.Delete(t.Context(), namespace))
	for _, object := range []client.Object{namespace, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "orphan"}}} {
		cluster.Eventually(t, func() error {
			if err := c.Client.Get(t.Context(), client.ObjectKeyFromObject(object), object); !apierrors.IsNotFound(err) {
				return fmt.Errorf("%s is still there: %v", object.GetName(), object)
			}
			return nil
		})
	}
}
