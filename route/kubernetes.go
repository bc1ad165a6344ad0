package route

import (
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/manifest"
)

// FromKubernetes converts an object of a Kubernetes client: a typed one such as
// a *gatewayv1.HTTPRoute or a *corev1.Service, an Unstructured, or the
// map[string]any inside one. It never changes obj and shares no memory with it.
//
// A typed object of Gateway API, Kubernetes, Knative or kgateway may have an
// empty TypeMeta, as clients leave it. An object of a kind that routekit has no
// type for becomes an [api.Custom].
//
// FromKubernetes applies defaults, also the namespace "default", but does not
// validate: the cluster did that, perhaps by a newer CRD. So it passes over
// unknown fields and keeps unknown enum values, which [Compile] reports in the
// object's status.
func FromKubernetes(obj any) (api.Object, error) {
	return manifest.FromClient(obj)
}
