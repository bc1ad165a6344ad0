package manifest_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/route"
)

// endless repeats a text for ever, and counts what is read.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

func wantRefusal(t *testing.T, name string, err error, want string) {
	t.Helper()
	if got := problems(t, err); len(got) != 1 || !strings.Contains(got[0].Message, want) || got[0].Line == 0 {
		t.Errorf("%s: got %.300v, want one error with a line and %q", name, err, want)
	}
}

func TestEndlessInputIsRefusedEarly(t *testing.T) {
	const input, document, readAhead = 1 << 20, 1 << 16, 1 << 16
	for _, test := range []struct {
		head, body string
		limit      int
	}{
		{"", "a: b\n", document},
		{"a: ", "b", document},
		{"", "# comment\n", document},
		{"items:\n- a: b\n- ", "  c: d\n", document},
		{`{"items": [{"a": "`, "b", document},
		{"", "[", document},
		{"{}", " ", document},
		{"", "---\n" + httpRoute("a", "{}"), input},
		{"", "---\n", input},
		{"", "{}", input},
		{"items:\n", "- a\n", input},
		{`{"items": [`, "{},", input},
	} {
		body := &endless{text: test.body}
		l := route.Loader{MaxBytes: input, MaxDocumentBytes: document, Stdin: io.MultiReader(strings.NewReader(test.head), body)}
		objects, err := l.Load("-")
		want := map[int]string{input: "input is larger than the limit of 1 MiB", document: "document is larger than the limit of 65536 bytes"}
		wantRefusal(t, test.head+test.body, err, want[test.limit])
		if len(objects) > 0 || body.read > test.limit+readAhead {
			t.Errorf("%q: got %d objects after reading %d bytes", test.head+test.body, len(objects), body.read)
		}
	}
}

func TestLimitsAreExact(t *testing.T) {
	text := httpRoute("a", "{rules: [{matches: []}]}")
	const depth = 5
	for want, l := range map[string]func(slack int) route.Loader{
		"input is larger":    func(slack int) route.Loader { return route.Loader{MaxBytes: len(text) + slack} },
		"document is larger": func(slack int) route.Loader { return route.Loader{MaxDocumentBytes: len(text) + slack} },
		"nest deeper":        func(slack int) route.Loader { return route.Loader{MaxDepth: depth + slack} },
	} {
		parseOne(t, l(0), text)
		_, err := l(-1).Parse("f", []byte(text))
		wantRefusal(t, want, err, want)
	}
}

func TestMaxBytesCoversAllFiles(t *testing.T) {
	l := route.Loader{MaxBytes: len(read(t, "testdata/clean.yaml")) + 1}
	_, err := l.Load("testdata/clean.yaml", "testdata/kinds.yaml")
	wantRefusal(t, "two files", err, "input is larger")
}

func TestDefaultLimits(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	merges := "a0: &a0 {x: y}\n"
	deepAliases := "a0: &a0 []\n"
	for i := 1; i < 120; i++ {
		alias := fmt.Sprintf("*a%d, ", i-1)
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(alias, 10))
		merges += fmt.Sprintf("a%d: &a%[1]d {<<: [%s]}\n", i, strings.Repeat(alias, 10))
		deepAliases += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, alias)
	}
	fewLaughs, _, _ := strings.Cut(laughs, "a5:")
	nested := func(open, core, closing string, n int) string {
		return strings.Repeat(open, n) + core + strings.Repeat(closing, n)
	}
	for _, test := range []struct{ name, text, want string }{
		{"large", "a: " + strings.Repeat("b", 4<<20), "limit of 4 MiB"},
		{"JSON", nested(`{"a":`, "1", "}", 101), "deeper than the limit of 100"},
		{"very deep JSON", nested(`{"a":`, "1", "}", 20000), "deeper than the limit of 100"},
		{"flow", nested("[", "a", "]", 101), "deeper than the limit of 100"},
		{"unclosed", strings.Repeat("[", 20000), "deeper than the limit of 100"},
		{"block", strings.Repeat("- ", 101), "deeper than the limit of 100"},
		{"deep by aliases", deepAliases, "deeper than the limit of 100"},
		{"aliases", laughs, "aliases expand this document past the limit of 4 MiB"},
		{"merge keys", merges, "aliases expand this document past the limit of 4 MiB"},
		{"small bomb", fewLaughs, "100 times its size"},
		{"long text", "a: &a " + strings.Repeat("b", 1<<16) + "\nc: [" + strings.Repeat("*a, ", 65) + "]", "limit of 4 MiB"},
		{"cycle", "a: &a [*a]", "inside the value that it stands for"},
	} {
		_, err := route.Parse("f", []byte(test.text))
		wantRefusal(t, test.name, err, test.want)
	}
}

func TestVariablesAreLimited(t *testing.T) {
	l := route.Loader{MaxDocumentBytes: 100, Vars: func(string) (string, bool) { return strings.Repeat("a", 60), true }}
	_, err := l.Parse("f", []byte("a: ${A}${A}${A}"))
	wantRefusal(t, "variables", err, "variables expand")
}

func TestErrorsAreLimited(t *testing.T) {
	text := httpRoute("a", "{hostnames: ["+strings.Repeat("A,", 1100)+"]}")
	_, err := route.Parse("f", []byte(strings.Repeat("---\n"+text, 130)))
	got := problems(t, err)
	if len(got) > 120_000 || !strings.Contains(got[1000].Message, "left out") || !strings.Contains(got[len(got)-1].Message, "giving up") {
		t.Errorf("got %d errors, the last being %v", len(got), got[len(got)-1])
	}
}

// A list that is read in parts gives what it gives when read at once: the same
// objects and errors, at the same lines and columns.
func TestLargeLists(t *testing.T) {
	var blocks, objects, bare []string
	for i := range 400 {
		port := map[bool]string{true: `"80"`, false: "80"}[i%97 == 0]
		fields := fmt.Sprintf(`"metadata": {"name": "s%d", "annotations": {"é": "]}\", ["}}, "spec": {"ports": [{"port": %s}]}`, i, port)
		objects, bare = append(objects, `{"apiVersion": "v1", "kind": "Service", `+fields+"}"), append(bare, "{"+fields+"}")
		blocks = append(blocks, fmt.Sprintf("- apiVersion: v1\n  kind: Service\n\n  metadata:\n    name: s%d\n  spec:\n    ports:\n    - port: %s\n", i, port))
	}
	block := strings.Join(blocks, "# next\n")
	const after = "\n---\n{apiVersion: v1, kind: Namespace, metadata: {name: after}}"
	for name, text := range map[string]string{
		"YAML":          "---\napiVersion: v1\nitems:\n" + block + "kind: List\nmetadata: {}" + after,
		"indented YAML": "apiVersion: v1\nkind: List\nitems: # all\n  " + strings.ReplaceAll(block, "\n", "\n  "),
		"typed YAML":    "items:\n- " + strings.Join(bare, "\n- ") + "\nkind: ServiceList\napiVersion: v1",
		"JSON":          "# dump\n{\"apiVersion\": \"v1\",\n\"items\" : [\n  " + strings.Join(objects, ",\n  ") + "\n],\n\"kind\": \"List\"}" + after,
		"minified JSON": objects[1] + `{"kind":"ServiceList","apiVersion":"v1","items":[` + strings.Join(bare, ",") + "]}" + objects[0],
		"JSON array":    "--- [" + strings.Join(objects, ", ") + "]",
		"JSON stream":   strings.Join(objects, " "),
	} {
		want, wantErr := route.Parse("f", []byte(text))
		got, err := route.Loader{MaxDocumentBytes: 1000}.Parse("f", []byte(text))
		if len(want) < 395 || len(problems(t, wantErr)) < 5 {
			t.Fatalf("%s: read at once, it has %d objects and the errors %v", name, len(want), wantErr)
		}
		if diff := cmp.Diff(problems(t, wantErr), problems(t, err)) + cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: -at once +in parts:\n%.2000s", name, diff)
		}
	}
}

func TestLargeDocumentsThatAreNoLists(t *testing.T) {
	yamlItems, jsonItems := strings.Repeat("- {}\n", 300), strings.Repeat("{},", 400)+"{}"
	for _, test := range []struct{ text, want string }{
		{"kind: Inventory\nitems:\n" + yamlItems, "larger than the limit"},
		{`{"kind": "Inventory", "items": [` + jsonItems + "]}", "larger than the limit"},
		{"kind: List\nitems:\n" + yamlItems + "kind: List\n", "repeats a key"},
		{`{"kind": "List", "items": [` + jsonItems, "cut short"},
	} {
		_, err := route.Loader{MaxDocumentBytes: 1000}.Parse("f", []byte(test.text))
		wantRefusal(t, test.text[:30], err, test.want)
	}
}
