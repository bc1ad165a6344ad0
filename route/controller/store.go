package controller

// The store holds the table that is being served, with the very objects that it
// was compiled from. Writers read it and not the watches, which run ahead: a route
// that is not compiled yet would look like one that is not ours.

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// A snapshot is what a replica serves at one moment. It never changes.
type snapshot struct {
	table    *route.Table
	failures failures
	progress
}

// Readers of a store only copy under its lock, since the next batch waits for it.
type store struct {
	mu          sync.RWMutex
	served      snapshot
	objects     map[api.GroupKind]map[objectName]object
	slices      map[objectName][]*api.EndpointSlice // by Service
	resources   map[stream]schema.GroupVersionResource
	subscribers map[*func(api.Object)]bool
	changed     chan struct{} // closed and replaced by each publish
}

type objectName struct{ namespace, name string }

func nameOf(key api.Key) objectName { return objectName{key.Namespace, key.Name} }

func (s *store) init() {
	s.objects = make(map[api.GroupKind]map[objectName]object)
	s.slices = make(map[objectName][]*api.EndpointSlice)
	s.resources = make(map[stream]schema.GroupVersionResource)
	s.subscribers = make(map[*func(api.Object)]bool)
	s.changed = make(chan struct{})
}

func (s *store) current() snapshot {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.served
}

// next returns a channel that is closed once the store has changed.
func (s *store) next() <-chan struct{} {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.changed
}

func (s *store) get(key api.Key) (object, snapshot) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.objects[kindOf(key)][nameOf(key)], s.served
}

// await returns once an object exists, ctx has ended or the time is up.
func (s *store) await(ctx context.Context, key api.Key, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for ctx.Err() == nil {
		changed := s.next()
		if o, _ := s.get(key); o.parsed != nil {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

func (s *store) list(kinds ...api.GroupKind) []api.Object {
	objects, _ := s.listWithSnapshot(kinds...)
	return objects
}

func (s *store) listWithSnapshot(kinds ...api.GroupKind) ([]api.Object, snapshot) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var objects []api.Object
	for _, kind := range kinds {
		for _, o := range s.objects[kind] {
			objects = append(objects, o.parsed)
		}
	}
	return objects, s.served
}

func (s *store) slicesOf(service objectName) []*api.EndpointSlice {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Clone(s.slices[service])
}

// resource returns where to write an object. It fails for one that no watch
// covers, as the store cannot tell whether that exists.
func (s *store) resource(key api.Key) (schema.GroupVersionResource, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, namespace := range []string{"", key.Namespace} {
		if resource, ok := s.resources[stream{kindOf(key), namespace}]; ok {
			return resource, nil
		}
	}
	return schema.GroupVersionResource{}, fmt.Errorf("cannot write %s: its CRD is not installed, or its namespace is not watched", key)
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
	for _, objects := range s.objects {
		for _, o := range objects {
			notify(o.parsed)
		}
	}
}

// publish stores a batch with what was made of it. The table's status has
// changed for the keys in revised.
func (s *store) publish(b batch, served snapshot, revised []api.Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	failuresChanged := !slices.Equal(s.served.failures, served.failures)
	s.served = served
	for stream, listing := range b.listings {
		s.resources[stream] = listing.resource
	}
	for key, o := range b.objects {
		s.notify(key) // the old version may have had another owner
		s.set(key, o)
		s.notify(key)
	}
	for _, key := range revised {
		s.notify(key)
	}
	if failuresChanged {
		for _, kind := range kinds(api.GroupGateway, "Gateway", "ListenerSet") {
			for _, o := range s.objects[kind] {
				s.notify(o.parsed.Key())
			}
		}
	}
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *store) set(key api.Key, o object) {
	objects := s.objects[kindOf(key)]
	if objects == nil {
		objects = make(map[objectName]object)
		s.objects[kindOf(key)] = objects
	}
	if old, ok := objects[nameOf(key)].parsed.(*api.EndpointSlice); ok {
		service := serviceOf(old)
		s.slices[service] = slices.DeleteFunc(s.slices[service], func(slice *api.EndpointSlice) bool { return slice == old })
		if len(s.slices[service]) == 0 {
			delete(s.slices, service)
		}
	}
	if slice, ok := o.parsed.(*api.EndpointSlice); ok {
		s.slices[serviceOf(slice)] = append(s.slices[serviceOf(slice)], slice)
	}
	if objects[nameOf(key)] = o; o.parsed == nil {
		delete(objects, nameOf(key))
	}
}

func serviceOf(slice *api.EndpointSlice) objectName {
	return objectName{slice.Metadata.Namespace, slice.Metadata.Labels[serviceNameLabel]}
}

func (s *store) notify(key api.Key) {
	if o, ok := s.objects[kindOf(key)][nameOf(key)]; ok {
		for notify := range s.subscribers {
			(*notify)(o.parsed)
		}
	}
}
