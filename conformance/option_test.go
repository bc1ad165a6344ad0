package conformance

import (
	"strings"
	"testing"
)

func TestSelect(t *testing.T) {
	files := []*File{
		{Tests: []Test{{Name: "a", Level: Spec, Feature: "path"}, {Name: "b", Level: Choice, Feature: "path"}}},
		{Tests: []Test{{Name: "c", Level: Spec, Feature: "grpc"}, {Name: "d", Feature: "own"}}},
	}
	for want, options := range map[string][]Option{
		"ab cd":               nil,
		"a c":                 {Levels(Spec)},
		"b":                   {Levels(Choice, Proposal)},
		"cd":                  {Features("grpc", "own")},
		"a":                   {Levels(Spec), WithoutFeatures("grpc")},
		"no test is selected": {Levels(Choice), Features("grpc")},

		`level "must" is not spec, choice or proposal`:               {Levels("must")},
		`no test has the feature "gRPC"; there are: grpc, own, path`: {WithoutFeatures("gRPC")},
	} {
		selected, err := Select(files, options...)
		got := ""
		for _, f := range selected {
			for _, test := range f.Tests {
				got += test.Name
			}
			got += " "
		}
		if err != nil {
			got = err.Error()
		}
		if got = strings.TrimSpace(got); got != want {
			t.Errorf("%+v: got %q, want %q", options, got, want)
		}
	}
}
