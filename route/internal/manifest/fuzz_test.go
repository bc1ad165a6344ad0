package manifest_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// FuzzParse checks that any text gives objects or placed problems, that reading it
// in parts changes no object, and that the objects survive marshalling.
func FuzzParse(f *testing.F) {
	for _, path := range slices.Concat(glob(f, "testdata/*.*"), glob(f, "testdata/forms/*"), glob(f, "testdata/problems/*.yaml")) {
		f.Add([]byte(read(f, path)), uint16(0))
		f.Add([]byte(read(f, path)), uint16(700))
	}
	const item = `{"metadata": {"name": "a"}, "spec": {"ports": [{"port": 80}]}}`
	f.Add([]byte("apiVersion: v1\nkind: ServiceList\nitems:\n- "+item+"\n- "+item), uint16(100))
	f.Add([]byte(`{"apiVersion": "v1", "kind": "ServiceList", "items": [`+item+","+item+"]}"), uint16(150))
	f.Fuzz(func(t *testing.T, data []byte, limit uint16) {
		placed := func(p api.Problem) {
			if p.File != "f" || p.Line < 1 || p.Column < 1 || p.Message == "" {
				t.Errorf("problem without a place: %#v", p)
			}
		}
		objects, err := route.Loader{MaxDocumentBytes: int(limit), Warn: placed}.Parse("f", data)
		for _, p := range problems(t, err) {
			placed(p)
		}
		if whole, wholeErr := route.Parse("f", data); err == nil && wholeErr == nil {
			if diff := cmp.Diff(whole, objects); diff != "" {
				t.Errorf("-at once +in parts:\n%s", diff)
			}
		}
		for _, object := range objects {
			text, err := json.Marshal(object)
			if err != nil {
				t.Fatal(err)
			}
			again, err := route.Parse("f", text)
			if err != nil && !isRetiredShape(object) {
				t.Fatalf("%s does not load: %v", text, err)
			}
			if err == nil && (len(again) != 1 || again[0].Key() != object.Key()) {
				t.Fatalf("%s loads as %v", text, again)
			}
		}
	})
}

// isRetiredShape reports whether v1, which objects marshal to, may be stricter
// than the version that the object was written in.
func isRetiredShape(object api.Object) bool {
	return slices.Contains([]string{"TLSRoute", "TCPRoute", "UDPRoute"}, object.Key().Kind)
}
