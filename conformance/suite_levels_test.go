package conformance

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/route"
)

// These find what a released CRD accepts although the specification gives it
// no meaning, or leaves its meaning to each implementation.
var (
	proposed = regexp.MustCompile(`DirectResponse|force-ssl-redirect|external-dns|knative`)
	chosen   = regexp.MustCompile(`RegularExpression|ExternalName`)
)

// checkLevel reports what in l an implementation that keeps to level need not understand.
func checkLevel(l *Load, level Level) error {
	if level == Proposal {
		return nil
	}
	if _, err := (&route.Loader{Channel: route.Experimental}).Parse("manifests", []byte(l.Manifests)); err != nil {
		return err
	}
	if word := proposed.FindString(l.Manifests); word != "" {
		return fmt.Errorf("%s is a proposal", word)
	}
	if level == Choice {
		return nil
	}
	if word := chosen.FindString(l.Manifests); word != "" {
		return fmt.Errorf("%s is left to each implementation", word)
	}
	if !l.Strict || !strings.Contains(l.Manifests, "GatewayClass") {
		return errors.New("the manifests are not strict and complete")
	}
	return nil
}

func TestSuiteKeepsToItsLevels(t *testing.T) {
	files, err := Suite()
	if err != nil {
		t.Fatal(err)
	}
	total := 0
	for _, f := range files {
		var names []string
		levels := map[Level]bool{}
		for _, test := range f.Tests {
			switch {
			case !test.Level.known():
				t.Errorf("%s:%d: the case has no level", f.Name, test.Line)
			case test.Name == test.Query.String() || slices.Contains(names, test.Name):
				t.Errorf("%s:%d: the case has no name of its own", f.Name, test.Line)
			}
			names, levels[test.Level] = append(names, test.Name), true
		}
		for level := range levels {
			if err := checkLevel(f.Load, level); err != nil {
				t.Errorf("%s has cases of the level %s, but: %v", f.Name, level, err)
			}
		}
		total += len(names)
	}
	if total < 500 {
		t.Errorf("the suite has %d cases; files are missing", total)
	}
}

// A case that expects only absences would pass with a driver that does nothing.
// Some rules are like that, but no file may be.
func TestSuiteFailsADriverThatDoesNothing(t *testing.T) {
	files, err := Suite()
	if err != nil {
		t.Fatal(err)
	}
	idle := DriverFunc(func(context.Context, Query) Reply {
		return Reply{Outcome: new(route.Outcome), Status: []byte("{}")}
	})
	for _, f := range files {
		if !slices.ContainsFunc(slices.Collect(f.Run(t.Context(), idle)), func(r Result) bool { return r.Err != nil }) {
			t.Errorf("%s passes", f.Name)
		}
	}
}
