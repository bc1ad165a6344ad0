package store

import (
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/status"
)

// A Store holds objects, and the indexes that several stages use.
type Store struct {
	// Objects are the caller's. Setting one always counts as a change, since the
	// caller's extensions may read any part of it.
	Objects incr.Collection[api.Key, api.Object]
	// Routes are the routes to compile: the caller's, and those generated for it.
	Routes incr.Collection[api.Key, api.Object]
	// TrustBundleAPI, if set, reports whether the cluster serves ClusterTrustBundles.
	TrustBundleAPI func() bool
	// Limits may be set before the first task runs.
	Limits Limits

	assumeMissing bool
	services      *incr.View[api.Key, *api.ServiceSpec]
	grants        incr.Set[grant]
	selections    *incr.Memo[selection, selected]
	keyPairs      *incr.Memo[api.Key, parsedSecret]
}

// New returns an empty store. With assumeMissing, its readers may assume what is missing.
func New(e *incr.Engine, assumeMissing bool) *Store {
	s := &Store{assumeMissing: assumeMissing}
	s.services = incr.NewView(&s.Objects, serviceSpec)
	s.grants = incr.NewSet(&s.Objects, fileGrant)
	s.selections = incr.NewMemo(e, s.selectNamespace)
	s.keyPairs = incr.NewMemo(e, s.parseSecret)
	return s
}

func serviceSpec(object api.Object) *api.ServiceSpec {
	if service, ok := object.(*api.Service); ok {
		return &service.Spec
	}
	return nil
}

// A Reader reads a store on behalf of one task.
type Reader struct {
	// Task is what a stage passes to its own collections and indexes.
	Task *incr.Task
	// Rule is the index of the rule that new notes are about, or [status.NoRule].
	Rule  int
	Notes Notes

	store *Store
}

// Reader returns a reader for t that has no notes yet.
func (s *Store) Reader(t *incr.Task) Reader {
	return Reader{Task: t, Rule: status.NoRule, store: s}
}

// Get returns the object with that key, or nil.
func (r *Reader) Get(key api.Key) api.Object {
	return r.store.Objects.Get(r.Task, key)
}

// Service returns the spec of the Service with that key, or nil. A change to the
// rest of the Service, such as its annotations, does not run the task again.
func (r *Reader) Service(key api.Key) *api.ServiceSpec {
	return r.store.services.Get(r.Task, key)
}
