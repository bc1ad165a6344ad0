package conformance

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An Option narrows the tests that [Run] runs.
type Option struct {
	levels   []Level
	features []string
	without  bool
}

// Levels keeps the tests of the given levels. Levels(Spec) is what binds every
// implementation of Gateway API.
func Levels(levels ...Level) Option { return Option{levels: levels} }

// Features keeps the tests of the given features.
func Features(features ...string) Option { return Option{features: features} }

// WithoutFeatures leaves out the tests of the given features.
func WithoutFeatures(features ...string) Option { return Option{features: features, without: true} }

// Select returns copies of the files with only the tests that pass all the
// options. It is an error to name an unknown level or a feature that no test
// has, or to leave no test: a typing mistake must not look like a pass.
func Select(files []*File, options ...Option) (selected []*File, err error) {
	var features []string
	for _, f := range files {
		kept := &File{Name: f.Name, Load: f.Load}
		for _, t := range f.Tests {
			features = append(features, t.Feature)
			if !slices.ContainsFunc(options, t.excludedBy) {
				kept.Tests = append(kept.Tests, t)
			}
		}
		if kept.Tests != nil {
			selected = append(selected, kept)
		}
	}
	slices.Sort(features)
	features = slices.Compact(features)
	for _, o := range options {
		if err := o.check(features); err != nil {
			return nil, err
		}
	}
	if selected == nil {
		return nil, errors.New("no test is selected")
	}
	return selected, nil
}

func (t *Test) excludedBy(o Option) bool {
	return len(o.levels) > 0 && !slices.Contains(o.levels, t.Level) ||
		len(o.features) > 0 && slices.Contains(o.features, t.Feature) == o.without
}

func (o Option) check(features []string) error {
	for _, level := range o.levels {
		if !level.known() {
			return fmt.Errorf("level %q is not spec, choice or proposal", level)
		}
	}
	for _, feature := range o.features {
		if !slices.Contains(features, feature) {
			return fmt.Errorf("no test has the feature %q; there are: %s", feature, strings.Join(features, ", "))
		}
	}
	return nil
}
