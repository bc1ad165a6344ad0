package main

import (
	"context"
	"errors"
	"slices"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// errMoved means that files changed while they were read. The watcher will report
// them again.
var errMoved = errors.New("the files changed while they were read")

// A folder loads the watched manifests. It remembers the objects of each file, which
// stand in for that file while it is being written.
type folder struct {
	*watcher
	whole map[string][]api.Object // by file, from its last version that loaded
}

// loadFirst waits until every file is whole, since none has an earlier version and
// leaving one out could open a route.
func (f *folder) loadFirst(ctx context.Context) ([]api.Object, error) {
	for ctx.Err() == nil {
		if f.changed(ctx); len(f.unfinished()) == 0 {
			if objects, err := f.load(); !errors.Is(err, errMoved) {
				return objects, err
			}
		}
	}
	return nil, ctx.Err()
}

// load returns the objects of all files, or else an error. Not even the valid
// objects are served then, because a dropped one could open a route.
func (f *folder) load() ([]api.Object, error) {
	unfinished := f.unfinished()
	objects, err := route.Load(f.paths...)
	problems, decoded := errors.AsType[api.Problems](err)
	switch {
	case f.moved():
		return nil, errMoved
	case err != nil && !decoded:
		f.again = len(unfinished) > 0 // one of those may have been gone for a moment
		return nil, err
	}
	objects = slices.DeleteFunc(objects, func(o api.Object) bool { return slices.Contains(unfinished, o.Meta().Source.File) })
	problems = slices.DeleteFunc(problems, func(p api.Problem) bool { return slices.Contains(unfinished, p.File) })

	whole, defined := map[string][]api.Object{}, map[api.Key]bool{}
	for _, o := range objects {
		file := o.Meta().Source.File
		whole[file], defined[o.Key()] = append(whole[file], o), true
	}
	for _, p := range problems {
		whole[p.File] = f.whole[p.File]
	}
	for _, file := range unfinished {
		whole[file] = f.whole[file]
		for _, o := range whole[file] {
			if !defined[o.Key()] { // or else it has moved to another file
				objects = append(objects, o)
			}
		}
	}
	if f.whole = whole; len(problems) > 0 {
		return nil, problems
	}
	return objects, nil
}
