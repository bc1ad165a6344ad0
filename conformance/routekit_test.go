package conformance

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/route"
)

const loneRoute = `apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: web, port: 80}]}]
`

const oneTest = "tests: [{request: {url: 'http://a.test/'}, expect: {backend: 'default/web:80'}}]\n"

// inline returns a manifest as an item of a list.
func inline(manifest string) string {
	return "- " + strings.ReplaceAll(strings.TrimSpace(manifest), "\n", "\n  ") + "\n"
}

func TestLoadErrorsKeepTheirLines(t *testing.T) {
	bad := strings.Replace(loneRoute, "port: 80", "prot: 80", 1)
	dir := writeFiles(t, map[string]string{
		"good.yaml":        loneRoute,
		"bad.yaml":         "# A comment.\n" + bad,
		"inline.test.yaml": oneTest + "objects:\n" + inline(bad),
		"named.test.yaml":  oneTest + "manifests: [bad.yaml]",
		"twice.test.yaml":  oneTest + "manifests: [good.yaml]\nobjects:\n" + inline(strings.Replace(loneRoute, "web", "other", 1)),
	})
	for name, want := range map[string]string{"inline": "inline.test.yaml:8:", "named": "bad.yaml:7:", "twice": "twice.test.yaml:4:"} {
		for kind, d := range map[string]Driver{"in process": new(Routekit), "over the protocol": overTheWire(t, new(Routekit))} {
			f, err := ReadFile(filepath.Join(dir, name+".test.yaml"))
			if err != nil {
				t.Fatal(err)
			}
			if err := slices.Collect(f.Run(t.Context(), d))[0].Err; err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s, %s: got %v, want an error at %s", name, kind, err, want)
			}
		}
	}
}

// The loader's limit on a document applies to each inline object, as it does
// for a driver in another process.
func TestLargeTestFile(t *testing.T) {
	padding := "# " + strings.Repeat("x", maxDocumentBytes) + "\n"
	if got := verdict(t, padding+oneTest+"objects:\n"+inline(loneRoute), new(Routekit)); got != "pass" {
		t.Errorf("got %.200q, want a pass", got)
	}
	dir := writeFiles(t, map[string]string{"f": strings.Repeat("#", maxFileBytes+1)})
	if _, err := ReadFile(filepath.Join(dir, "f")); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("got %v, want an error that names the limit", err)
	}
}

func TestObjectsFollowsChangedManifests(t *testing.T) {
	f, err := parseFile("f", []byte(oneTest+"objects:\n"+inline(loneRoute)))
	if err != nil {
		t.Fatal(err)
	}
	changed := *f.Load
	changed.Manifests = strings.Replace(changed.Manifests, "shop", "other", 1)
	for l, want := range map[*Load]string{f.Load: "shop in f", &changed: "other in manifests"} {
		objects, err := l.Objects(route.Loader{})
		if err != nil || len(objects) != 1 {
			t.Fatalf("got %v, %v", objects, err)
		}
		if meta := objects[0].Meta(); meta.Name+" in "+meta.Source.File != want {
			t.Errorf("got %s in %s, want %s", meta.Name, meta.Source.File, want)
		}
	}
}

func TestParentIndexesParentRefs(t *testing.T) {
	objects := "objects:\n" + inline(strings.Replace(loneRoute, "[{name: edge}]", "[{name: foreign}, {name: edge}]", 1))
	const status = `{"status":{"parents":[{"parentRef":{"name":"edge","namespace":"default"},"conditions":[{"type":"Accepted","status":"True"}]}]}}`
	d := replying(t, "{}", status)
	for parent, want := range map[string]string{"0": "conditions.Accepted: got none, want True", "1": "pass"} {
		file := objects + "tests: [{object: HTTPRoute/default/shop, parent: " + parent + ", expect: {conditions: {Accepted: True}}}]"
		if got := verdict(t, file, d); got != want {
			t.Errorf("parent %s: got %q, want %q", parent, got, want)
		}
		file = strings.Replace(file, "HTTPRoute/default", "HTTPRoute/team", 1)
		if got := verdict(t, file, replying(t, "{}", strings.Replace(status, "default", "team", 1))); got != want {
			t.Errorf("parent %s, with another default namespace: got %q, want %q", parent, got, want)
		}
	}
}

func TestGatewayIsChosenWhenNoneIsNamed(t *testing.T) {
	gateway := func(name string) string {
		return "{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: " + name +
			"}, spec: {gatewayClassName: c, listeners: [{name: l, port: 80, protocol: HTTP}]}}\n---\n"
	}
	routeOn := func(parent, host string) string {
		return strings.NewReplacer("shop", parent, "edge}]", parent+"}]\n  hostnames: ["+host+"]", "web", parent).Replace(loneRoute) + "---\n"
	}
	const several = "there are several Gateways, so name one: default/a, default/b"
	for _, tt := range []struct{ name, manifests, want string }{
		{"one written", gateway("b") + routeOn("a", "x.test") + routeOn("b", "x.test"), "default/b:80"},
		{"two written", gateway("a") + gateway("b") + routeOn("b", "x.test"), several},
		{"one assumed has a rule", routeOn("a", "y.test") + routeOn("b", "x.test"), "default/b:80"},
		{"two assumed have a rule", routeOn("a", "x.test") + routeOn("b", "x.test"), several},
		{"two assumed have the same rule", strings.Replace(routeOn("a", "x.test"), "{name: a}]", "{name: a}, {name: b}]", 1), "default/a:80"},
		{"no assumed has a rule", routeOn("a", "y.test") + routeOn("b", "y.test"), ""},
	} {
		d := new(Routekit)
		d.Ask(t.Context(), Query{Load: &Load{Manifests: tt.manifests}})
		reply := d.Ask(t.Context(), Query{Request: &Request{URL: "http://x.test/"}})
		got := reply.Error
		if reply.Outcome != nil {
			got = reply.Outcome.Backend
		}
		if got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}
