package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/routekit/routekit/conformance/internal/lines"
)

// overTheWire returns d as seen through the protocol.
func overTheWire(t *testing.T, d Driver) Driver {
	return DriverFunc(func(ctx context.Context, q Query) (reply Reply) {
		var out bytes.Buffer
		line, err := json.Marshal(q)
		if err == nil {
			err = Serve(ctx, d, bytes.NewReader(line), &out)
		}
		if err == nil {
			err = json.Unmarshal(out.Bytes(), &reply)
		}
		if err != nil {
			t.Errorf("%s: %v", line, err)
		}
		return reply
	})
}

func TestSuiteOverTheWire(t *testing.T) { Run(t, overTheWire(t, new(Routekit))) }

func loadLine(manifests string) string {
	line, _ := json.Marshal(Query{Load: &Load{Manifests: manifests}})
	return string(line)
}

var dialogue = []struct{ query, reply string }{
	{`{"dns": "a.test"}`, `{"error":"nothing is loaded yet"}`},
	{loadLine(loneRoute), `{"problems":[]}`},
	{`hello`, `{"error":"not a query: want a JSON object`},
	{`{"request":`, `{"error":"not a query: unexpected end`},
	{`{}`, `{"error":"not a query: want exactly one of`},
	{`{"dns": "a.test", "object": "A/b/c"}`, `{"error":"not a query: want exactly one of`},
	{`{"request": {"url": "http://a.test/", "hedaers": {}}}`, `{"error":"not a query: request: json: unknown field \"hedaers\"`},
	{`{"request": {"url": "http://a.test/", "headers": {"a": {}}}}`, `{"error":"not a query: request: header \"a\" must be a string or a list`},
	{`{"request": {"url": "http://a.test/", "headers": {"a": 1.10, "b": [true, "x"], "c": null}}}`, `"headers":{"a":["1.10"],"b":["true","x"]}`},
	{`{"request": {"url": "http://a.test/", "port": "80"}}`, `{"error":"not a query: request: port: want a whole number, got string"}`},
	{`{"request": "http://a.test/"}`, `{"error":"not a query: request: want an object, got string"}`},
	{`{"load": {"manifests": []}}`, `{"error":"not a query: load.manifests: want a string, got array"}`},
	{"\uFEFF" + `{"dns": "a.test"}`, `{"records":{}}`},
	{`{"request": {"url": "a.test"}}`, `{"error":"url \"a.test\" must start with a scheme`},
	{`{"request": {"url": "http://a.test/", "gateway": "a/b"}}`, `{"error":"there is no Gateway a/b, only default/edge"}`},
	{`{"request": {"url": "http://a.test/", "via": "a/b:1"}}`, `{"error":"via: `},
	{`{"id": 7, "request": {"url": "http://a.test/", "headers": {"a": "1", "b": ["2", "3"]}}}` + "\r", `"headers":{"a":["1"],"b":["2","3"]}`},
	{`{"request": {"url": "http://a.test/%zz"}}`, `"status":400`},
	{`{"connection": {"protocol": "TCP", "port": 5}}`, `"refused":true`},
	{`{"object": "HTTPRoute/default/shop"}`, `{"status":{"parents":[{"conditions":[{"lastTransitionTime":"1970-01-01T00:00:00Z",`},
	{`{"dns": "a.test"}`, `{"records":{}}`},
	{loadLine("kind: [\n"), `{"problems":[{"severity":"error","code":"Invalid"`},
	{`{"object": "HTTPRoute/default/shop"}`, `{"error":"HTTPRoute/default/shop is not among the manifests`},
}

func TestServe(t *testing.T) {
	var in, out bytes.Buffer
	for _, step := range dialogue {
		in.WriteString("\n \n" + step.query)
	}
	if err := Serve(t.Context(), new(Routekit), &in, &out); err != nil {
		t.Fatal(err)
	}
	for _, step := range dialogue {
		if got, _ := out.ReadString('\n'); !strings.Contains(got, step.reply) {
			t.Errorf("%s\n got: %s\nwant: %s", step.query, got, step.reply)
		}
	}
	if out.Len() > 0 {
		t.Errorf("more replies than queries: %s", &out)
	}
}

type letters struct{}

func (letters) Read(b []byte) (int, error) { return copy(b, bytes.Repeat([]byte("x"), len(b))), nil }

func TestServeGoesOnAfterALongLine(t *testing.T) {
	in := io.MultiReader(io.LimitReader(letters{}, lines.Max+1<<20), strings.NewReader("\n"+loadLine("")))
	var out strings.Builder
	err := Serve(t.Context(), new(Routekit), in, &out)
	if want := `{"error":"the line is longer than 64 MiB"}` + "\n" + `{"problems":[]}` + "\n"; out.String() != want || err != nil {
		t.Errorf("got %.200q, %v; want %q", out.String(), err, want)
	}
}

func FuzzDriverLine(f *testing.F) {
	for _, step := range dialogue {
		f.Add(step.query)
	}
	f.Add(`{"rule":0,"status":404,"split":{"a":1}}`)
	f.Fuzz(func(t *testing.T, line string) {
		line = strings.ReplaceAll(line, "\n", " ")
		_ = json.Unmarshal([]byte(line), new(Reply)) // as a reply, it must not panic
		var out bytes.Buffer
		if err := Serve(t.Context(), new(Routekit), strings.NewReader(loadLine(loneRoute)+"\n"+line), &out); err != nil {
			t.Fatal(err)
		}
		replies := 0
		for reply := range bytes.Lines(out.Bytes()) {
			if replies++; json.Unmarshal(reply, new(Reply)) != nil {
				t.Errorf("%q is not a reply", reply)
			}
		}
		if want := 1 + min(len(strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))), 1); replies != want {
			t.Errorf("got %d replies, want %d", replies, want)
		}
	})
}

func FuzzTestFile(f *testing.F) {
	stored, err := os.ReadFile(filepath.Join("testdata", "format", "v1.test.yaml"))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(strings.Replace(string(stored), "manifests: [manifests.yaml]", "", 1))
	f.Add(oneTest + "objects:\n" + inline(loneRoute))
	f.Add("objects: [&a {b: c}, {<<: [*a], d: !!binary aGk=}]\ntests: [{dns: a, expect: {ttl: ~}}]")
	f.Fuzz(func(t *testing.T, text string) {
		// As a file of the suite, it cannot name a path on this machine.
		file, err := (&origin{file: "suite/f", embedded: true}).parse([]byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "suite/f:") {
				t.Errorf("the error has no place: %v", err)
			}
			return
		}
		for result := range file.Run(t.Context(), new(Routekit)) {
			if test := result.Test; test.Query.kinds() != 1 || len(test.outcome)+len(test.status)+len(test.dns) == 0 {
				t.Errorf("accepted a test that cannot fail: %+v", test)
			}
		}
	})
}
