package manifest_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

func TestDefaultsAreThoseOfTheVersion(t *testing.T) {
	const either, newer = "{retry: {}}", "{retry: {}, sessionPersistence: {cookie: {}}}"
	for _, test := range []struct{ version, rule, want string }{
		{"1.6", either, `"retry":{}`},
		{"v1.7.1", either, `"retry":{"attempts":1}`},
		{"", either, `"retry":{}`},
		{"", newer, `"retry":{"attempts":1}`},
		{"", newer, `"path":"/"`},
	} {
		object := parseOne(t, route.Loader{GatewayAPI: test.version}, httpRoute("a", "{rules: ["+test.rule+"]}"))
		if got, err := json.Marshal(object); err != nil || !strings.Contains(string(got), test.want) {
			t.Errorf("%+v: got %s, %v", test, got, err)
		}
	}
}

func xBackend(port string) string {
	return `{"apiVersion": "gateway.networking.x-k8s.io/v1alpha1", "kind": "XBackend", "metadata": {"name": "a"},
		"spec": {"type": "ExternalHostname", "externalHostname": {"hostname": "example.com"}, "port": {"` + port + `": 443}}}`
}

func TestXBackendPortHasTwoSpellings(t *testing.T) {
	for _, spelling := range []string{"port", "number"} {
		loaded := parseOne(t, route.Loader{}, xBackend(spelling)).(*api.XBackend)
		if loaded.Spec.Port.Number != 443 {
			t.Errorf("%s: got %+v", spelling, loaded.Spec)
		}
		converted, err := route.FromKubernetes(json.RawMessage(xBackend(spelling)))
		if diff := cmp.Diff(loaded, converted, cmpopts.IgnoreTypes(api.Source{})); err != nil || diff != "" {
			t.Errorf("%s: error %v; -loaded +converted:\n%s", spelling, err, diff)
		}
	}
}

func TestListedKindStaysCustom(t *testing.T) {
	l := route.Loader{Kinds: []api.GroupKind{{Group: api.GroupExperimental, Kind: "XBackend"}}}
	if got, ok := parseOne(t, l, xBackend("port")).(*api.Custom); !ok || !strings.Contains(string(got.Spec), `"port":{"port":443}`) {
		t.Errorf("got %+v, want a Custom with the spec as it was written", got)
	}
	if _, err := l.Parse("f", []byte(xBackend("neither"))); err == nil {
		t.Error("a listed kind is not validated")
	}
}
