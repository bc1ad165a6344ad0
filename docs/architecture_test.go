package docs_test

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/routekit/routekit/"

var (
	packageRow = regexp.MustCompile("(?m)^\\| `([a-z/]+)` \\|.*\\| (.*) \\|$")
	libraries  = map[string]string{"x/net": "golang.org/x/net/", "yaml": "gopkg.in/yaml", "CEL": "github.com/google/cel-go/", "go-cmp": "github.com/google/go-cmp/"}
)

// The table in architecture.md names all that each package links, of this module
// and of its four dependencies.
func TestPackagesLinkWhatTheTableSays(t *testing.T) {
	rows := packageRow.FindAllStringSubmatch(files(t, "architecture.md")[root+"/docs/architecture.md"], -1)
	if len(rows) == 0 {
		t.Fatal("architecture.md has no table of packages")
	}
	for _, row := range rows {
		name, says := row[1], strings.Split(strings.ReplaceAll(row[2], "`", ""), ", ")
		out, err := exec.Command("go", "list", "-deps", module+name).Output()
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for path := range strings.FieldsSeq(string(out)) {
			linked, ours := strings.CutPrefix(path, module)
			linked, _, _ = strings.Cut(linked, "/internal/")
			for library, prefix := range libraries {
				if strings.HasPrefix(path, prefix) {
					linked, ours = library, true
				}
			}
			if strings.HasPrefix(path, "k8s.io/") || ours && linked != name && !allows(rows, says, linked) {
				t.Errorf("%s links %s", name, path)
			}
		}
	}
}

// allows reports whether linked is among names, or among what those link.
func allows(rows [][]string, names []string, linked string) bool {
	return slices.Contains(names, linked) || slices.ContainsFunc(rows, func(row []string) bool {
		return slices.Contains(names, row[1]) && allows(rows, strings.Split(strings.ReplaceAll(row[2], "`", ""), ", "), linked)
	})
}
