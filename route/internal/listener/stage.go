package listener

import (
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/resolve"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// Options are the caller's choices that bear on listeners.
type Options struct {
	// Controller, if set, leaves out the Gateways of other controllers' classes.
	Controller string
	// Features are listed in the status of a class.
	Features []string
	// Addresses, if set, assigns a Gateway's addresses. The fault UnsupportedAddress
	// leaves the Gateway not accepted, and any other not programmed.
	Addresses func(*api.Gateway) ([]api.Address, *status.Fault)
}

// A Stage holds the results of the package's steps, and the indexes through which
// one parent's task sees the others.
type Stage struct {
	// Unmerged takes the results of Gateway and ListenerSet, and Merged those of Merge.
	Unmerged, Merged incr.Collection[api.Key, *Parent]

	options Options
	resolve *resolve.Stage
	classes *incr.View[api.Key, *api.GatewayClassSpec]
	exists  *incr.View[api.Key, bool]
	missing missingGateways
	terms   *incr.View[api.Key, *terms]
	ports   portIndex
	serving servingIndex
}

// NewStage returns a stage that compiles the objects of a store, and has another
// resolve the filters of listeners.
func NewStage(e *incr.Engine, objects *store.Store, filters *resolve.Stage, options Options) *Stage {
	s := &Stage{options: options, resolve: filters, missing: newMissingGateways(objects)}
	s.classes = incr.NewView(&objects.Objects, classAsSeen)
	s.exists = incr.NewView(&objects.Objects, func(object api.Object) bool { return object != nil })
	s.terms = incr.NewView(&s.Unmerged, termsOf)
	s.ports = newPortIndex(e, &s.Unmerged)
	s.serving = newServingIndex(&s.Merged)
	return s
}
