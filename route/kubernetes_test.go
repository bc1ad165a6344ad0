package route_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// Upstream's own types are tested in conformance/upstream/oracle.

func unstructured(t *testing.T, text string) (content map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &content); err != nil {
		t.Fatal(err)
	}
	return content
}

func TestFromKubernetesEqualsParse(t *testing.T) {
	for _, text := range []string{
		`{"apiVersion": "gateway.networking.k8s.io/v1beta1", "kind": "HTTPRoute", "metadata": {"name": "a", "creationTimestamp": null},
			"spec": {"rules": [{"backendRefs": [{"name": "web", "port": 80}]}]}}`,
		`{"apiVersion": "gateway.networking.k8s.io/v1", "kind": "GatewayClass", "metadata": {"name": "a", "namespace": "dropped"},
			"spec": {"controllerName": "example.com/a"}}`,
		`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}}`,
		`{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a", "namespace": "b"}, "data": {"key": "dmFsdWU="}}`,
	} {
		want, err := route.Parse("f", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		content := unstructured(t, text)
		got, err := route.FromKubernetes(content)
		if diff := cmp.Diff(want[0], got, cmpopts.IgnoreTypes(api.Source{})); err != nil || diff != "" {
			t.Errorf("error %v; -parsed +converted:\n%s", err, diff)
		}
		if diff := cmp.Diff(unstructured(t, text), content); diff != "" {
			t.Errorf("the argument was changed:\n%s", diff)
		}
	}
}

func TestFromKubernetesErrors(t *testing.T) {
	for text, want := range map[string]string{
		`null`:                        "not one object",
		`{"metadata": {"name": "a"}}`: "apiVersion and kind are unknown",
		`{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a"}, "spec": {"ports": [{"port": "80"}]}}`: "Service/default/a: spec.ports[0].port: must be a number",
		`{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "data": {"hunter2": ["hunter2"]}}`:     "Secret/default/a: data: must be a string",
	} {
		_, err := route.FromKubernetes(unstructured(t, text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
