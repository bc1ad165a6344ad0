package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"strings"

	"github.com/routekit/routekit/route/api"
)

// FromClient converts an object of a Kubernetes client through its JSON. Clients leave
// the kind of a typed object empty, so its Go type stands in for that.
func FromClient(obj any) (api.Object, error) {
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
	object, err := FromJSON(data, apiVersionOfPackage(v.Type().PkgPath()), v.Type().Name())
	if err != nil {
		return nil, fmt.Errorf("cannot convert %T: %w", obj, err)
	}
	return object, nil
}

// apiVersionOfPackage returns the apiVersion of the types in a Go package, or "".
func apiVersionOfPackage(pkg string) string {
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
