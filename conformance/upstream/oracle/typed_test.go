package oracle

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	"sigs.k8s.io/gateway-api/pkg/client/clientset/versioned/scheme"
	"sigs.k8s.io/yaml"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

var ignoreSource = cmpopts.IgnoreTypes(api.Source{})

// typed returns o as upstream's Go type, with the empty TypeMeta of a client.
func typed(t *testing.T, o object) runtime.Object {
	t.Helper()
	value := must(scheme.Scheme.New(schema.FromAPIVersionAndKind(typeOf(o).apiVersion, typeOf(o).kind)))
	if err := yaml.UnmarshalStrict(must(json.Marshal(o)), value); err != nil {
		t.Fatal(err)
	}
	value.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{})
	return value
}

// wantConverted checks that a client's object converts, unchanged, to what the
// manifest loads as.
func wantConverted(t *testing.T, value runtime.Object, manifest []byte) {
	t.Helper()
	before := value.DeepCopyObject()
	got, err := route.FromKubernetes(value)
	if diff := cmp.Diff(must(route.Parse("f", manifest))[0], got, ignoreSource); err != nil || diff != "" {
		t.Errorf("%T: error %v; -loaded +converted:\n%s", value, err, diff)
	}
	if diff := cmp.Diff(before, value); diff != "" {
		t.Errorf("%T was changed:\n%s", value, diff)
	}
}

func TestFromKubernetesEqualsLoading(t *testing.T) {
	server, objects := newest().servers[route.Experimental], examples(newest().validFiles(t))
	for kind := range server {
		o := newMutator(1).invent(server, kind)
		if kind.kind == "XTelemetryPolicy" { // upstream's type loses a tracing that is empty, as it is before defaulting
			o = must(server.create(o))
		}
		objects = append(objects, o)
	}
	for _, o := range objects {
		if meta := o["metadata"].(object); server[typeOf(o)].namespaced && meta["namespace"] == nil {
			meta["namespace"] = "default"
		}
		wantConverted(t, typed(t, o), must(json.Marshal(o)))
		wantConverted(t, &unstructured.Unstructured{Object: o}, must(json.Marshal(o)))
	}
}

func TestFromKubernetesCoreKinds(t *testing.T) {
	meta := metav1.ObjectMeta{Namespace: "n", Name: "a"}
	const v1 = `{metadata: {namespace: "n", name: a}, apiVersion: v1, `
	for manifest, value := range map[string]runtime.Object{
		v1 + "kind: Namespace}":                  &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "a"}},
		v1 + "kind: Secret, stringData: {k: v}}": &corev1.Secret{ObjectMeta: meta, Data: map[string][]byte{"k": []byte("v")}},
		v1 + "kind: ConfigMap, data: {k: v}}":    &corev1.ConfigMap{ObjectMeta: meta, Data: map[string]string{"k": "v"}},
		v1 + "kind: Service, spec: {ports: [{port: 80, appProtocol: h}]}}": &corev1.Service{
			ObjectMeta: meta, Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80, AppProtocol: new("h")}}},
		},
		strings.Replace(v1, "v1", "discovery.k8s.io/v1", 1) + "kind: EndpointSlice, endpoints: [{addresses: [192.0.2.1]}]}": &discoveryv1.EndpointSlice{
			ObjectMeta: meta, Endpoints: []discoveryv1.Endpoint{{Addresses: []string{"192.0.2.1"}}},
		},
		`{apiVersion: certificates.k8s.io/v1beta1, kind: ClusterTrustBundle, metadata: {name: "a.b:c:d"}, spec: {trustBundle: pem}}`: &certificatesv1.ClusterTrustBundle{
			ObjectMeta: metav1.ObjectMeta{Name: "a.b:c:d"}, Spec: certificatesv1.ClusterTrustBundleSpec{TrustBundle: "pem"},
		},
	} {
		wantConverted(t, value, []byte(manifest))
	}
}

func TestFromKubernetesKeepsWhatANewerCRDAllows(t *testing.T) {
	created := time.Date(2024, 1, 31, 12, 0, 0, 0, time.UTC)
	got := must(route.FromKubernetes(gatewayv1.HTTPRoute{
		ObjectMeta: metav1.ObjectMeta{Name: "a", Generation: 7, CreationTimestamp: metav1.NewTime(created)},
		Spec:       gatewayv1.HTTPRouteSpec{Rules: []gatewayv1.HTTPRouteRule{{Filters: []gatewayv1.HTTPRouteFilter{{Type: "Compress"}}}}},
	})).(*api.HTTPRoute)
	if got.Spec.Rules[0].Filters[0].Type != "Compress" || got.Metadata.Generation != 7 || got.Metadata.CreationTimestamp != created {
		t.Errorf("got %+v", got)
	}
}

func TestFromKubernetesOtherValues(t *testing.T) {
	want := api.Key{Kind: "Pod", Name: "a"}
	pod := object{"apiVersion": "v1", "kind": "Pod", "metadata": object{"name": "a"}}
	for _, value := range []any{&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "a"}}, unstructured.Unstructured{Object: pod}, pod} {
		if got, ok := must(route.FromKubernetes(value)).(*api.Custom); !ok || got.Key() != want {
			t.Errorf("%T: got %v, want a Custom for %v", value, got, want)
		}
	}
	for _, value := range []any{
		nil, (*gatewayv1.HTTPRoute)(nil), 1, make(chan int), &gatewayv1.HTTPRouteList{}, &unstructured.Unstructured{},
		object{"metadata": object{"name": "a"}}, &api.Secret{Metadata: api.ObjectMeta{Name: "a"}},
		object{"apiVersion": "v1", "kind": "Service", "metadata": object{"name": "a"}, "spec": "a"},
	} {
		if got, err := route.FromKubernetes(value); err == nil {
			t.Errorf("%#v: got %v, want an error", value, got)
		}
	}
}

// Every field of upstream's statuses survives the way through our types, and
// what we marshal is valid for the API server and for upstream's Go types.
func TestStatusRoundTrip(t *testing.T) {
	server := newest().servers[route.Experimental]
	for kind, resource := range server {
		status, hasStatus := resource.schema.Properties["status"]
		if !hasStatus || kind.kind == "XMesh" {
			continue
		}
		m, compared := newMutator(1), 0
		base := m.invent(server, kind)
		for range 100 {
			base["status"] = m.valid(&status)
			stored, err := server.store(runtime.DeepCopyJSON(base))
			if err != nil {
				continue
			}
			compared++
			stored["status"] = fromJSON(must(json.Marshal(must(route.FromKubernetes(typed(t, stored))))))["status"]
			typed(t, stored)
			want := must(server.store(runtime.DeepCopyJSON(base)))["status"]
			if diff := cmp.Diff(withoutZeros(want), withoutZeros(stored["status"])); diff != "" {
				t.Fatalf("%v: -stored +ours:\n%s", kind, diff)
			}
			if _, err := server.store(stored); err != nil {
				t.Fatalf("%v: %v", kind, err)
			}
		}
		if compared < 20 {
			t.Errorf("%v: only %d statuses were valid", kind, compared)
		}
	}
}
