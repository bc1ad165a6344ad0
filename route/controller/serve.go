package controller

// This is the path from a change to traffic. It runs on one goroutine, and makes
// no request to the API server.

import (
	"context"
	"slices"
	"time"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// serveRetry is how long to wait before a table that failed is served again.
const serveRetry = 2 * time.Second

// A server turns batches into tables, and hands them to the data plane.
type server struct {
	*Controller
	compiler *route.Compiler
	served   snapshot
	retry    <-chan time.Time // nil unless Serve has failed

	hasTrustBundles bool // what the compiler is told
}

func newServer(c *Controller) *server {
	s := &server{Controller: c}
	s.compiler = route.NewCompiler(append(slices.Clip(c.config.Options),
		route.WithControllerName(c.config.Name), route.WithTrustBundleAPI(func() bool { return s.hasTrustBundles }))...)
	return s
}

func (s *server) run(ctx context.Context) {
	for {
		select {
		case <-s.inbox.wake:
			s.step()
		case <-s.retry:
			s.serve()
			s.store.publish(batch{}, s.served, nil)
		case <-ctx.Done():
			return
		}
	}
}

// step compiles and serves what is in the inbox. Traffic moves before the store
// does, and so before any status that announces it.
func (s *server) step() {
	b := s.inbox.take()
	s.complete(b)
	s.observe(b)
	s.refileSlices(b)
	s.followTrustBundles()
	for key, o := range b.objects {
		s.feed(key, o.parsed)
	}
	for _, key := range s.inbox.takeRecompiles() {
		o, inBatch := b.objects[key]
		if !inBatch {
			o, _ = s.store.get(key)
		}
		if affectsRouting(kindOf(key)) {
			s.compiler.Delete(key) // which also counts for those who refer to a missing object
			s.compiler.Put(o.parsed)
		}
	}
	table, changed := s.compiler.Compile()
	if table != s.served.table {
		compiles.WithLabelValues(s.config.Name).Inc()
		s.served.table = table
		s.serve()
	}
	s.served.progress = progress{s.served.changed.with(b.changed), s.served.reached.with(b.reached)}
	s.store.publish(b, s.served, changed)
}

// complete adds the deletions that a new list implies. It takes out objects that
// did not convert, since dropping their last version could open a route.
func (s *server) complete(b batch) {
	for stream, listing := range b.listings {
		for _, o := range s.store.list(stream.kind) {
			key := o.Key()
			if _, listed := b.objects[key]; !listed && stream.covers(key) {
				b.objects[key] = object{}
				b.noteChange(stream, listing.version)
			}
		}
	}
	for key, o := range b.objects {
		if o.unreadable {
			delete(b.objects, key)
		}
	}
}

func (s *server) observe(b batch) {
	if s.config.Observe == nil {
		return
	}
	changes := make(map[api.Key]api.Object, len(b.objects))
	for key, o := range b.objects {
		if affectsRouting(kindOf(key)) {
			changes[key] = o.parsed
		}
	}
	if len(changes) > 0 {
		s.config.Observe(changes)
	}
}

// feed hands an object, or nil for a deleted one, to the part that needs it.
func (s *server) feed(key api.Key, o api.Object) {
	slice, isSlice := o.(*api.EndpointSlice)
	switch old, _ := s.store.get(key); {
	case !affectsRouting(kindOf(key)):
	case isSlice:
		s.config.State.PutEndpoints(slice)
	case key.Group == api.GroupDiscovery:
		s.config.State.Endpoints.Delete(key.Namespace, key.Name)
	case o == nil:
		s.compiler.Delete(key)
	case old.parsed != nil && sameSpec(old.parsed.Meta(), o.Meta()):
		shareSpec(old.parsed, o)
	default:
		s.compiler.Put(o)
	}
}

func (s *server) serve() {
	err := s.config.Serve(s.served.table)
	failed := failuresOf(err)
	if s.retry = nil; err != nil {
		s.retry = time.After(serveRetry)
		if !slices.Equal(failed, s.served.failures) {
			s.log.Error(err, "serving the table")
		}
	}
	s.served.failures = failed
}
