package xbackend

import (
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// Kind is the group and kind of an XBackend.
var Kind = api.GroupKind{Group: api.GroupExperimental, Kind: "XBackend"}

// maxAncestors is the most that an XBackend's status can hold.
const maxAncestors = 32

// Options are the caller's choices that bear on XBackends.
type Options struct {
	// ExternalNames is the operator's consent to hosts outside the cluster.
	ExternalNames bool
	// Controller signs statuses.
	Controller string
	// OnlyUsed gives no status to an XBackend that none of our routes reaches, since
	// it may be another controller's. Otherwise it is its own ancestor.
	OnlyUsed bool
}

// A Stage holds the compiled XBackends.
type Stage struct {
	options      Options
	destinations incr.Collection[api.Key, *Destination]
}

// NewStage returns a stage that has no XBackends yet.
func NewStage(options Options) *Stage {
	s := &Stage{options: options}
	s.destinations.Equal = (*Destination).equal
	return s
}

// Compile replaces the destination with that key. A nil backend removes it.
func (s *Stage) Compile(r *store.Reader, key api.Key, backend *api.XBackend) {
	var d *Destination
	if backend != nil {
		d = compile(r, backend, s.options.ExternalNames)
	}
	s.destinations.Set(key, d)
}

// Destination returns the compiled XBackend with that key, or nil. The reader
// inherits what it assumes.
func (s *Stage) Destination(r *store.Reader, key api.Key) *Destination {
	d := s.destinations.Get(r.Task, key)
	if d != nil {
		r.Inherit(d.assumed...)
	}
	return d
}

// Status gives a compiled XBackend an entry for each of the Gateways that reach it.
// It returns nil if there is no entry.
func (s *Stage) Status(r *store.Reader, backend *api.XBackend, gateways []api.Key) api.Status {
	if len(gateways) == 0 {
		if s.options.OnlyUsed {
			return nil
		}
		gateways = []api.Key{backend.Key()}
	}
	d := s.destinations.Get(r.Task, backend.Key())
	return status.OnAncestors(backend.Metadata.Generation, s.options.Controller, gateways[:min(len(gateways), maxAncestors)], d.Invalid, d.unresolved)
}
