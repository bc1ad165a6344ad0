package conformance

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestSuite(t *testing.T) { Run(t, new(Routekit)) }

func TestStoredFormat(t *testing.T) { RunFiles(t, new(Routekit), filepath.Join("testdata", "format")) }

// TestRunReports runs this test binary again, to see what go test makes of a
// driver that is wrong about one thing and does not support another.
func TestRunReports(t *testing.T) {
	if os.Getenv("ROUTEKIT_TEST_CHILD") != "" {
		good := new(Routekit)
		RunFiles(t, DriverFunc(func(ctx context.Context, q Query) Reply {
			reply := good.Ask(ctx, q)
			switch {
			case q.DNS != "":
				return Reply{Unsupported: "no DNS\a"}
			case q.Connection != nil:
				reply.Outcome.Refused = false
			}
			return reply
		}), filepath.Join("testdata", "format"))
		return
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestRunReports$", "-test.v")
	cmd.Env = append(os.Environ(), "ROUTEKIT_TEST_CHILD=1")
	out, err := cmd.CombinedOutput()
	if !errors.As(err, new(*exec.ExitError)) {
		t.Errorf("got %v, want a failure", err)
	}
	for _, want := range []string{
		"--- PASS: TestRunReports/v1/a_connection",
		"--- FAIL: TestRunReports/v1/a_refused_connection", "v1.test.yaml:73: UDP connection to port 53", "refused: got false, want true",
		"--- SKIP: TestRunReports/v1/a_hostname", `unsupported: no DNS\a`,
	} {
		if !strings.Contains(string(out), want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}

func TestRunAsksOnlyWhatIsSelected(t *testing.T) {
	options := []Option{Levels(Proposal), Features("scheme")}
	files, err := Suite()
	if err == nil {
		files, err = Select(files, options...)
	}
	if err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for _, f := range files {
		want = append(want, "load")
		for _, test := range f.Tests {
			want = append(want, test.Query.String())
		}
	}
	d := new(Routekit)
	Run(t, DriverFunc(func(ctx context.Context, q Query) Reply {
		got = append(got, q.String())
		return d.Ask(ctx, q)
	}), options...)
	if !slices.Equal(got, want) {
		t.Errorf("asked %q, want %q", got, want)
	}
}
