package schematest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"github.com/routekit/routekit/conformance/internal/report"
	"github.com/routekit/routekit/route/api"
)

// readSchema takes the schema from go-sarif's source. That package's Validate
// sees only what its own types keep of a log.
func readSchema(t *testing.T) *gojsonschema.Schema {
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	schema, err := gojsonschema.NewSchema(gojsonschema.NewBytesLoader(source[bytes.IndexByte(source, '`')+1 : bytes.LastIndexByte(source, '`')]))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestSARIFIsValid(t *testing.T) {
	schema := readSchema(t)
	problems := []api.Problem{
		{Severity: api.SeverityError, Code: api.CodeInvalid, Message: "[a](b) {0} \x1b[2J", File: "a:b/c d#?%.yaml", Line: 2, Column: 3},
		{Severity: api.SeverityWarning, Code: api.CodeNoRoutes, Message: "without a place"},
		{Severity: api.SeverityNotice, Code: "Unchecked", Message: "without a line", File: "/srv/deploy"},
		{Severity: api.SeverityError, Code: "FromALaterRelease", Message: "piped", File: "<stdin>", Line: 7},
	}
	for _, problems := range [][]api.Problem{nil, problems} {
		var check report.Check
		check.Add("prod", problems)
		data, err := check.SARIF("", "(devel)")
		if err != nil {
			t.Fatal(err)
		}
		if result, err := schema.Validate(gojsonschema.NewBytesLoader(data)); err != nil {
			t.Fatal(err)
		} else if !result.Valid() {
			t.Errorf("%v in:\n%s", result.Errors(), data)
		}
		if log, err := sarif.FromBytes(data); err != nil || len(log.Runs[0].Results) != len(problems) {
			t.Errorf("another reader does not find the results (%v) in:\n%s", err, data)
		}
		broken := bytes.Replace(data, []byte(`"columnKind"`), []byte(`"columns"`), 1)
		if result, err := schema.Validate(gojsonschema.NewBytesLoader(broken)); err != nil || result.Valid() {
			t.Errorf("the schema accepts an unknown field: %v", err)
		}
	}
}
