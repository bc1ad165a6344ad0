package main

import (
	"context"
	"sync"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// A store holds the table that is being served, with the very objects that it
// was compiled from. Writers read it, not the informers' cache, which runs
// ahead: a route that is not compiled yet would look like one that is not ours.
type store struct {
	mu          sync.RWMutex
	objects     map[api.Key]object
	table       *route.Table
	subscribers map[*func(api.Object)]bool
}

func newStore() *store {
	return &store{objects: make(map[api.Key]object), subscribers: make(map[*func(api.Object)]bool)}
}

func (s *store) get(key api.Key) (object, *route.Table) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.objects[key], s.table
}

func (s *store) list(keep func(api.Object) bool) ([]api.Object, *route.Table) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var objects []api.Object
	for _, o := range s.objects {
		if keep(o.parsed) {
			objects = append(objects, o.parsed)
		}
	}
	return objects, s.table
}

// subscribe calls notify with every object, and then until ctx ends with each
// one that changes, is deleted or gets a new status. Notify must not block.
func (s *store) subscribe(ctx context.Context, notify func(api.Object)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.subscribers[&notify] = true
	context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.subscribers, &notify)
	})
	for _, o := range s.objects {
		notify(o.parsed)
	}
}

func (s *store) publish(batch map[api.Key]object, table *route.Table, changed []api.Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.table = table
	for key, o := range batch {
		s.notify(key) // the old version may have had another owner
		if s.objects[key] = o; o.parsed == nil {
			delete(s.objects, key)
		}
		s.notify(key)
	}
	for _, key := range changed {
		s.notify(key)
	}
}

func (s *store) notify(key api.Key) {
	if o, ok := s.objects[key]; ok {
		for notify := range s.subscribers {
			(*notify)(o.parsed)
		}
	}
}
