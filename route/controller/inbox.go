package controller

// The inbox stands between the watches and the compiler. All that arrives during
// one compile goes into the next, and only an object's latest version is kept.

import (
	"maps"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/routekit/routekit/route/api"
)

// A batch is the changes that are compiled together.
type batch struct {
	objects  map[api.Key]object
	listings map[stream]listing // whatever else was held of these streams is gone
	progress
}

// A listing says where and when all the objects of a stream were read.
type listing struct {
	resource schema.GroupVersionResource
	version  string
}

type inbox struct {
	mu      sync.Mutex
	pending batch
	again   []api.Key
	wake    chan struct{}
}

func (in *inbox) edit(change func(*batch)) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.pending.objects == nil {
		in.pending = batch{map[api.Key]object{}, map[stream]listing{}, progress{marks{}, marks{}}}
	}
	change(&in.pending)
	select {
	case in.wake <- struct{}{}:
	default:
	}
}

func (in *inbox) put(s stream, key api.Key, o object, version string) {
	in.edit(func(b *batch) {
		b.objects[key] = o
		b.noteChange(s, version)
	})
}

func (in *inbox) replace(s stream, l listing, objects map[api.Key]object) {
	in.edit(func(b *batch) {
		maps.DeleteFunc(b.objects, func(key api.Key, _ object) bool { return s.covers(key) })
		for key, o := range objects {
			if b.objects[key] = o; o.parsed != nil {
				b.noteChange(s, o.parsed.Meta().ResourceVersion)
			}
		}
		b.listings[s] = l
		b.noteReached(s, l.version)
	})
}

func (in *inbox) reach(s stream, version string) {
	in.edit(func(b *batch) { b.noteReached(s, version) })
}

func (in *inbox) recompile(keys []api.Key) {
	if len(keys) > 0 {
		in.edit(func(*batch) { in.again = append(in.again, keys...) })
	}
}

func (in *inbox) take() (b batch) {
	in.mu.Lock()
	defer in.mu.Unlock()
	b, in.pending = in.pending, batch{}
	return b
}

func (in *inbox) takeRecompiles() (keys []api.Key) {
	in.mu.Lock()
	defer in.mu.Unlock()
	keys, in.again = in.again, nil
	return keys
}
