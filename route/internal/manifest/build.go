package manifest

import (
	"cmp"
	"encoding/base64"
	"reflect"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/crd"
	"github.com/routekit/routekit/route/internal/document"
	"github.com/routekit/routekit/route/internal/schema"
)

// lastApplied holds a copy of the whole manifest, which would double the size of an object.
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// build copies the root of r into a new object, and does to it what the API
// server would.
func build(r *schema.Report, kind *crd.Kind) api.Object {
	object := kind.New()
	binder{Report: r}.bind(reflect.ValueOf(object).Elem(), r.Root)
	meta := object.Meta()

	delete(meta.Annotations, lastApplied)
	if len(meta.Annotations) == 0 {
		meta.Annotations = nil
	}
	if len(meta.Labels) == 0 {
		meta.Labels = nil
	}
	switch object := object.(type) {
	case *api.Namespace:
		if meta.Labels == nil {
			meta.Labels = make(map[string]string, 1)
		}
		meta.Labels["kubernetes.io/metadata.name"] = meta.Name
	case *api.XBackend:
		if port := r.Root.Get("spec").Get("port").Get("port"); port != nil { // as v1.6 spells it
			binder{Report: r}.bind(reflect.ValueOf(&object.Spec.Port.Number).Elem(), port)
		}
	case *api.Secret:
		meta.Annotations = nil // other tools keep copies of the data there too
		object.Data = secretData(r)
	}
	return object
}

// secretData reads data and stringData. Its problems name no key, because in a
// mistyped mapping the key holds the value.
func secretData(r *schema.Report) api.SecretData {
	data := make(api.SecretData)
	for _, field := range r.Root.Items {
		if field.Key != "data" && field.Key != "stringData" {
			continue
		}
		first := len(r.Problems)
		var values map[string]string
		binder{Report: r}.bind(reflect.ValueOf(&values).Elem(), field)
		for _, entry := range field.Items {
			value, ok := values[entry.Key]
			if ok && field.Key == "stringData" {
				data[entry.Key] = []byte(value)
			} else if _, set := data[entry.Key]; ok && !set {
				if decoded, ok := decodeBase64(r, entry); ok {
					data[entry.Key] = decoded
				}
			}
		}
		for i := first; i < len(r.Problems); i++ {
			r.Problems[i].Field = field.Key
		}
	}
	return data
}

// decodeBase64 only warns, since repositories often hold a placeholder or a
// ciphertext here. Whatever needs the value then fails by its status.
func decodeBase64(r *schema.Report, n *document.Node) ([]byte, bool) {
	if n.Kind == document.Null {
		return nil, true
	}
	data, err := base64.StdEncoding.DecodeString(n.Text)
	if err != nil {
		r.Warnf(n, "this value is left out: %s", cmp.Or(document.Placeholder(n.Text), "it is not base64, and a cluster would reject it"))
	}
	return data, err == nil
}
