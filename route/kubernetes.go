package route

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"strings"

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
	v := reflect.Indirect(reflect.ValueOf(obj))
	if !v.IsValid() {
		return nil, errors.New("cannot convert a nil object")
	}
	if !v.CanAddr() { // an Unstructured marshals only through a pointer
		copied := reflect.New(v.Type()).Elem()
		copied.Set(v)
		v = copied
	}
	if secret, ok := v.Addr().Interface().(*api.Secret); ok {
		return nil, fmt.Errorf("%s is already converted", secret.Key()) // and would marshal without its data
	}
	data, err := json.Marshal(v.Addr().Interface())
	if err != nil {
		return nil, fmt.Errorf("cannot convert %T: %w", obj, err)
	}
	object, err := manifest.FromJSON(data, apiVersionOf(v.Type().PkgPath()), v.Type().Name())
	if err != nil {
		return nil, fmt.Errorf("cannot convert %T: %w", obj, err)
	}
	return object, nil
}

// apiVersionOf returns the apiVersion of the types in a Go package, or "".
func apiVersionOf(pkg string) string {
	parent, version := path.Split(pkg)
	switch {
	case parent == "sigs.k8s.io/gateway-api/apis/":
		return api.GroupGateway + "/" + version
	case parent == "sigs.k8s.io/gateway-api/apisx/":
		return api.GroupExperimental + "/" + version
	case parent == "k8s.io/api/core/":
		return version
	case parent == "k8s.io/api/discovery/":
		return api.GroupDiscovery + "/" + version
	case parent == "k8s.io/api/certificates/":
		return api.GroupCertificates + "/" + version
	case parent == "knative.dev/serving/pkg/apis/serving/":
		return api.GroupKnative + "/" + version
	case strings.HasPrefix(pkg, "github.com/kgateway-dev/kgateway/"):
		return api.GroupKgateway + "/v1alpha1"
	}
	return ""
}
