package conformance_test

import (
	"bytes"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/conformance"
	"github.com/routekit/routekit/conformance/internal/inspect"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze"
	"github.com/routekit/routekit/route/api"
)

func pack(t *testing.T, manifests []byte) []byte {
	t.Helper()
	packed, err := route.Loader{Stdin: bytes.NewReader(manifests)}.Pack("-")
	if err != nil {
		t.Fatal(err)
	}
	return packed
}

// Each file of the suite that has proposals is valid for a cluster once it is packed,
// and then differs from the original in no request, no status and no test.
func TestPackedSuite(t *testing.T) {
	files, err := conformance.Suite()
	if err != nil {
		t.Fatal(err)
	}
	withProposals := 0
	for _, f := range files {
		proposes := false
		inline, err := f.Load.Objects(route.Loader{Warn: func(p api.Problem) { proposes = proposes || p.Code == api.CodeProposed }})
		if err != nil {
			t.Fatal(err)
		}
		if !proposes {
			continue
		}
		withProposals++
		t.Run(strings.TrimSuffix(path.Base(f.Name), ".test.yaml"), func(t *testing.T) {
			text := pack(t, []byte(f.Load.Manifests))
			if diff := cmp.Diff(string(text), string(pack(t, text))); diff != "" {
				t.Errorf("packing again changes this:\n%s", diff)
			}
			packed, err := route.Loader{Channel: route.Experimental}.Parse("packed", text)
			if err != nil {
				t.Fatal(err)
			}
			before, after := inspect.Compile(inline, f.Load.Strict), inspect.Compile(packed, f.Load.Strict)
			if report := analyze.Diff(before, after); len(report.Changes)+len(report.Undecided) > 0 {
				t.Errorf("the diff is %+v", report)
			}
			for _, o := range inline {
				if diff := cmp.Diff(before.Status(o.Key()), after.Status(o.Key())); diff != "" {
					t.Errorf("the status of %s differs (-inline +packed):\n%s", o.Key(), diff)
				}
			}
			driver := &conformance.Routekit{Objects: func(*conformance.Load, route.Loader) ([]api.Object, error) { return packed, nil }}
			for result := range f.Run(t.Context(), driver) {
				if result.Err != nil {
					t.Error(result.Err)
				}
			}
		})
	}
	if withProposals < 10 {
		t.Errorf("only %d files have proposals", withProposals)
	}
}
