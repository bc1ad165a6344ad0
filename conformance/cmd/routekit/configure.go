// This file joins the flags with .routekit.yaml. Both are lists of settings, so
// the input for a cluster is made by setting the flags of a new input from the
// two lists.

package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/routekit/routekit/conformance/internal/config"
	"github.com/routekit/routekit/route/api"
)

// A configuration is the part of an input that has to do with the file.
type configuration struct {
	flags   *flagSet // of the command
	path    *string  // nil unless --config was given
	cluster string
	failOn  string

	file    *config.File // nil until it is read
	applied bool
	ignores []*config.Ignore
	ignored int
}

func (in *input) declareConfiguration(flags *flagSet) {
	in.flags = flags
	flags.add("config", "FILE", "read this in place of "+config.Name+`, or with "" nothing`, func(s string) error { in.path = &s; return nil })
	flags.string(&in.cluster, "cluster", "NAME", "only this cluster of the configuration")
}

func (in *input) declareFailOn(flags *flagSet) {
	flags.choice(&in.failOn, "fail-on", "LEVEL", "exit 1 from the level", "error", "warning", "notice")
}

// blank returns a new input, and the flags of it that settings may set.
func (c *call) blank() (*input, *flagSet) {
	in, flags := &input{call: c}, newFlagSet()
	in.declareSources(flags)
	in.declareOptions(flags)
	in.declareFailOn(flags)
	return in, flags
}

// given returns the flags of the command line that belong to the input.
func (in *input) given() []config.Setting {
	_, flags := in.call.blank()
	return slices.DeleteFunc(slices.Clone(in.flags.given), func(s config.Setting) bool { return flags.byName[s.Flag].set == nil })
}

func (c *call) readConfiguration(path string) (*config.File, error) {
	if path == "" {
		return new(config.File), nil
	}
	_, flags := c.blank()
	storable := config.Flags{}
	for _, rule := range flags.byName {
		storable[rule.name] = rule.set
	}
	delete(storable, "env") // or a pull request could have a CI job print its secrets
	file, err := config.Read(path, storable)
	if err != nil && !errors.As(err, new(api.Problems)) {
		err = unreadable(err)
	}
	return file, err
}

// with returns the input that a set describes, under the command line's flags and files.
func (in *input) with(set config.Set, files []string) *input {
	given := in.given()
	for _, file := range files {
		given = append(given, config.Setting{Flag: "filename", Value: file})
	}
	made, flags := in.call.blank()
	for _, s := range config.Override(set.Settings, given) {
		_ = flags.byName[s.Flag].set(s.Value) // it was checked when it was read
	}
	made.flags, made.file, made.cluster, made.ignores, made.applied = in.flags, in.file, set.Name, set.Ignores, true
	return made
}

// namesInputs reports whether the command line takes the place of the configuration's inputs.
func (in *input) namesInputs(files []string) bool {
	return len(files) > 0 || config.HasInputs(in.given())
}

// sets returns an input for each cluster that the call is about.
func (in *input) sets(files []string) (sets []*input, err error) {
	if in.path == nil {
		in.path = new(config.Find())
	}
	if in.file == nil {
		if in.file, err = in.call.readConfiguration(*in.path); err != nil {
			return nil, err
		}
	}
	names := in.file.Names()
	if in.cluster != "" || len(names) == 0 || in.namesInputs(files) {
		names = []string{in.cluster}
	}
	for _, name := range names {
		set, ok := in.file.For(name)
		if !ok && in.file.Clusters == nil {
			return nil, usagef("--cluster %q: no clusters are configured in a %s", name, config.Name)
		} else if !ok {
			return nil, usagef("--cluster %q: %s has only %s", name, in.file.Path, strings.Join(in.file.Names(), ", "))
		}
		sets = append(sets, in.with(set, files))
	}
	return sets, nil
}

// configure turns in into the input of the one cluster that the call is about.
func (in *input) configure(files []string) error {
	if in.applied {
		return nil
	}
	sets, err := in.sets(files)
	if err != nil {
		return err
	}
	if len(sets) > 1 {
		return usagef("%s has several clusters, so choose one with --cluster: %s", in.file.Path, strings.Join(in.file.Names(), ", "))
	}
	*in = *sets[0]
	return nil
}

func (in *input) withoutIgnored(problems []api.Problem) (kept []api.Problem) {
	for _, p := range problems {
		hidden := false
		for _, ignore := range in.ignores { // every one that applies is of use
			hidden = ignore.Hides(p) || hidden
		}
		if hidden {
			in.ignored++
		} else {
			kept = append(kept, p)
		}
	}
	return kept
}

// unusedIgnores returns a notice for each entry that hid nothing in any of sets.
func unusedIgnores(sets []*input) (notices []api.Problem) {
	for _, set := range sets {
		for _, ignore := range set.ignores {
			if !ignore.Used {
				notices = append(notices, api.Problem{
					Severity: api.SeverityNotice, Code: api.CodeIgnored, File: set.file.Path, Line: ignore.Line,
					Message: "no problem matches this entry of ignore, so it can go",
				})
			}
		}
	}
	return notices
}
