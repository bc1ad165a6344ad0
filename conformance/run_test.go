package conformance

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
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

func TestRunLoadsOnlyWhatIsSelected(t *testing.T) {
	loads := 0
	Run(t, DriverFunc(func(_ context.Context, q Query) Reply {
		if loads++; q.Load == nil || strings.Contains(q.Load.Manifests, "cookies:") {
			t.Errorf("a driver that supports no load, and no proposal, was sent %v", q)
		}
		return Reply{Unsupported: "anything"}
	}), Levels(Spec), Features("backend"))
	if loads == 0 {
		t.Error("nothing was loaded")
	}
}
