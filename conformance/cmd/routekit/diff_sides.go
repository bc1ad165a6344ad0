// This file loads the two sides of a diff: two inputs, or one input in the working
// tree and at a Git revision.

package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/routekit/routekit/conformance/internal/config"
	"github.com/routekit/routekit/conformance/internal/gitrev"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

type side struct {
	*input
	table *route.Table
	err   error
}

type pair struct{ old, new side }

// load takes an input that names nothing for an empty cluster.
func load(in *input) side {
	if in.IsEmpty() {
		table, err := in.compile(in.Inputs)
		return side{in, table, err}
	}
	table, err := in.table()
	return side{in, table, err}
}

// pairs returns the sides for each cluster, or all that keeps any of them from loading.
func (in *input) pairs(base string, args []string) (pairs []pair, err error) {
	if base != "" {
		pairs, err = in.pairsWithBase(base, args)
	} else {
		pairs, err = in.pairOf(args)
	}
	var problems api.Problems
	for _, p := range pairs {
		for _, failure := range []error{p.old.err, p.new.err} {
			more, _ := errors.AsType[api.Problems](failure)
			problems = append(problems, more...)
		}
	}
	if problems != nil {
		return nil, api.Problems(sortProblems(problems))
	}
	return pairs, err
}

func (in *input) pairOf(args []string) ([]pair, error) {
	twoRendered := len(args) == 0 && len(in.Kustomize)+len(in.Flux) == 2 && len(in.Kustomize) != 1
	if len(args) != 2 && !twoRendered {
		return nil, usagef("diff needs two paths, OLD and NEW, or --base REV")
	}
	if len(args) == 2 && args[0] == "-" && args[1] == "-" || slices.Contains(in.Files, "-") {
		return nil, usagef("standard input can be read only once: as OLD or as NEW")
	}
	var sides [2]side
	for i := range sides {
		only := func(list []string) []string { return list[min(i, len(list)):min(i+1, len(list))] }
		sets, err := in.sets(only(args))
		if err != nil {
			return nil, err
		}
		if twoRendered {
			sets[0].Kustomize, sets[0].Flux = only(in.Kustomize), only(in.Flux)
		}
		sides[i] = load(sets[0])
	}
	return []pair{{sides[0], sides[1]}}, nil
}

func (in *input) pairsWithBase(base string, args []string) (pairs []pair, _ error) {
	sets, err := in.sets(args)
	if err != nil {
		return nil, err
	}
	paths := slices.Concat(sets[0].Files, sets[0].Kustomize, sets[0].Flux)
	if len(paths) == 0 {
		return nil, errNoInputs
	}
	if slices.Contains(paths, "-") {
		return nil, usagef("standard input has no revisions, so it does not go with --base")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM) // to remove the tree
	defer stop()
	tree, err := gitrev.Export(ctx, paths[0], base)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	r := revision{tree, base}
	then, err := r.configuration(in)
	if err != nil {
		return nil, err
	}
	for _, now := range sets {
		set, ok := then.For(now.cluster)
		if !ok || !config.HasInputs(set.Settings) && !in.namesInputs(args) { // its files may be older than its entry
			set, _ = in.file.For(now.cluster)
		}
		for _, paths := range []*[]string{&now.Files, &now.Kustomize, &now.Flux} { // what the change deletes is empty
			*paths = slices.DeleteFunc(*paths, func(path string) bool { return isMissing(path) && !isMissing(tree.Path(path)) })
		}
		pairs = append(pairs, pair{r.load(in.with(set, args)), load(now)})
	}
	for _, name := range then.Names() {
		if _, kept := in.file.For(name); !kept && in.file.Clusters != nil && in.cluster == "" && !in.namesInputs(args) {
			set, _ := then.For(name)
			pairs = append(pairs, pair{r.load(in.with(set, nil)), load(in.with(config.Set{Name: name}, nil))})
		}
	}
	return pairs, context.Cause(ctx)
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

type revision struct {
	*gitrev.Tree
	name string
}

// configuration returns the revision's own, since a change may move inputs or
// change variables. If it has none, that is today's.
func (r revision) configuration(in *input) (*config.File, error) {
	if in.file.Path == "" || isMissing(r.Path(in.file.Path)) {
		return in.file, nil
	}
	file, err := in.call.readConfiguration(r.Path(in.file.Path))
	return file, r.rename(err)
}

// load loads an input from the revision. Paths that it does not have yet are empty.
func (r revision) load(in *input) side {
	for _, paths := range []*[]string{&in.Files, &in.Kustomize, &in.Flux} {
		for i, path := range *paths {
			(*paths)[i] = r.Path(path)
		}
		*paths = slices.DeleteFunc(*paths, isMissing)
	}
	for i, pattern := range in.Exclude {
		if strings.Contains(pattern, "/") {
			in.Exclude[i] = r.Path(pattern)
		}
	}
	s := load(in)
	if s.err = r.rename(s.err); s.table != nil {
		for _, o := range in.manifests.All() {
			source := &o.Meta().Source
			source.File = r.spell(source.File)
			for i, file := range source.RuleFiles {
				source.RuleFiles[i] = r.spell(file)
			}
		}
	}
	return s
}

// spell names the revision's files as git does, such as main:apps/route.yaml.
func (r revision) spell(text string) string {
	return strings.ReplaceAll(text, r.Dir+string(filepath.Separator), r.name+":")
}

func (r revision) rename(err error) error {
	problems, _ := errors.AsType[api.Problems](err)
	for i := range problems {
		p := &problems[i]
		p.File, p.Message = r.spell(p.File), r.spell(p.Message)
	}
	return err
}
