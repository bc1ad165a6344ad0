package manifest_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

func parseOne(t *testing.T, l route.Loader, text string) api.Object {
	t.Helper()
	objects, err := l.Parse("f", []byte(text))
	if err != nil || len(objects) != 1 {
		t.Fatal(objects, err)
	}
	return objects[0]
}

// TestKinds loads an object of every kind that no CRD of Gateway API defaults,
// and the proposed fields, and marshals them.
func TestKinds(t *testing.T) {
	l := route.Loader{Namespace: "shop", Kinds: []api.GroupKind{{Group: "example.com", Kind: "Limit"}}}
	objects, err := l.Load("testdata/kinds.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, o := range objects {
		data, err := json.Marshal(o)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&got, "%s\n", data)
	}
	if *update {
		write(t, "testdata/kinds.json", got.String())
	}
	if diff := cmp.Diff(read(t, "testdata/kinds.json"), got.String()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestSecretData(t *testing.T) {
	secret := parseOne(t, quiet(t), `{apiVersion: v1, kind: Secret, metadata: {name: a},
		stringData: {b: plain}, data: {a: "aHVudGVy\nMg==", b: b2xk, c: null}}`).(*api.Secret)
	want := map[string][]byte{"a": []byte("hunter2"), "b": []byte("plain"), "c": nil}
	if diff := cmp.Diff(want, map[string][]byte(secret.Data)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestSource(t *testing.T) {
	want := api.Source{
		File: "testdata/clean.yaml", Line: 1, Column: 1,
		ParentRefs: []int{9}, Rules: []int{11, 24}, Matches: [][]int{{12}, nil},
	}
	if diff := cmp.Diff(want, clean(t)[0].Meta().Source); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestVars(t *testing.T) {
	l := route.Loader{Vars: func(name string) (string, bool) {
		value, ok := map[string]string{"NAME": "web", "PORT": "80", "EMPTY": ""}[name]
		return value, ok
	}}
	got := parseOne(t, l, httpRoute("a${EMPTY}", "{hostnames: [${UNSET:-b}, ${EMPTY:=c}], rules: [{backendRefs: [{name: ${NAME:-x}, port: ${PORT}}]}]}"))
	want := parseOne(t, route.Loader{}, httpRoute("a", "{hostnames: [b, c], rules: [{backendRefs: [{name: web, port: 80}]}]}"))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if _, err := l.Parse("f", []byte(httpRoute("a", `{hostnames: ["${UNSET}"]}`))); !strings.Contains(fmt.Sprint(err), "unexpanded") {
		t.Errorf("got %v, want an error for a variable without a value", err)
	}
}

func TestBadLoader(t *testing.T) {
	for _, l := range []route.Loader{{Channel: "stable"}, {GatewayAPI: "1.5"}, {GatewayAPI: "1.7.0"}, {MaxDepth: -1}} {
		if _, err := l.Parse("f", nil); err == nil {
			t.Errorf("%+v: no error", l)
		}
	}
}

func TestManyDocumentsKeepTheirOrder(t *testing.T) {
	const routes, linesEach = 200, 83
	var done, total, calls int
	l := route.Loader{Progress: func(d, t int) { done, total, calls = d, t, calls+1 }}
	data := manyRoutes(routes)
	objects, err := l.Parse("f", data)
	if err != nil || len(objects) != routes {
		t.Fatal(len(objects), err)
	}
	for i, o := range objects {
		if m := o.Meta(); m.Name != fmt.Sprint("route-", i) || m.Source.Line != i*linesEach+2 {
			t.Fatalf("object %d is %s, from line %d", i, m.Name, m.Source.Line)
		}
	}
	if done != len(data) || total != len(data) || calls < 2 {
		t.Errorf("progress ended at %d of %d after %d calls; the input has %d bytes", done, total, calls, len(data))
	}
}
