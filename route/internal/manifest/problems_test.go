package manifest_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

var update = flag.Bool("update", false, "rewrite the .want files in testdata/problems")

// TestProblems loads NAME.yaml for each NAME.want, NAME.CHANNEL.want or
// NAME.vVERSION.want, which lists the warnings, the errors and the objects that
// load all the same.
func TestProblems(t *testing.T) {
	for _, path := range glob(t, "testdata/problems/*.want") {
		name, setting, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".want"), ".")
		loader := route.Loader{Channel: route.Channel(setting)}
		if strings.HasPrefix(setting, "v") {
			loader = route.Loader{GatewayAPI: setting}
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			got := describe(t, loader, name+".yaml", read(t, "testdata/problems/"+name+".yaml"))
			if strings.Contains(got, "hunter2") {
				t.Errorf("a Secret's data shows:\n%s", got)
			}
			if *update {
				write(t, path, got)
			}
			if diff := cmp.Diff(read(t, path), got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func describe(t *testing.T, loader route.Loader, name, text string) string {
	var b strings.Builder
	show := func(p api.Problem) {
		if p.File != name {
			t.Errorf("%v: want file %s", p, name)
		}
		p.File = ""
		fmt.Fprintf(&b, "%s %s %v\n", p.Severity, p.Code, p)
	}
	loader.Warn = show
	objects, err := loader.Parse(name, []byte(text))
	for _, p := range problems(t, err) {
		show(p)
	}
	for _, o := range objects {
		fmt.Fprintln(&b, "loaded", o.Key())
	}
	return b.String()
}

func TestProblemNamesItsRule(t *testing.T) {
	_, err := route.Parse("a.yaml", []byte(httpRoute("a", "{rules: [{}, {name: 1}], hostnames: 1}")))
	got := problems(t, err)
	if len(got) != 2 || got[0].Rule == nil || *got[0].Rule != 1 || got[1].Rule != nil {
		t.Errorf("want a problem in rule 1 and one in no rule, got %#v", got)
	}
}

func httpRoute(name, spec string) string {
	return "apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nmetadata: {name: " + name + "}\nspec: " + spec + "\n"
}

// problems returns the problems in err, which must be nil or nothing else.
func problems(t *testing.T, err error) api.Problems {
	t.Helper()
	list, ok := errors.AsType[api.Problems](err)
	if err != nil && !ok {
		t.Fatalf("got %v, want problems", err)
	}
	return list
}

func glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	return paths
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}
