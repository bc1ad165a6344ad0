package route

import (
	"cmp"
	"slices"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
)

// A Route is a compiled route of any of the five kinds.
type Route struct {
	api.Key
	Object api.Object
	// Rules holds every rule of the spec, the broken ones too.
	Rules []Rule

	origin      match.Origin
	attachments []attachment
	unresolved  *fault
	invalid     *fault // of the rules that are dropped or incompatible
	hasValid    bool
	forceTLS    toggle
	assumed     []assumption
}

// An attachment is the verdict on one parent of a route.
type attachment struct {
	ref       *api.ParentRef
	gateway   *api.Key // nil if there is no such parent
	hostnames []string // of the listeners that took the route, each once
	refused   *fault
}

// A Parent says where a route is served through one of its parents.
type Parent struct {
	// Ref is from the route's spec, or names a default Gateway that claimed it.
	Ref api.ParentRef
	// Gateway is the parent, or the Gateway of a ListenerSet.
	// It is zero if the parent does not exist.
	Gateway  api.Key
	Accepted bool
	// Hostnames are what is left of the route's on the listeners that took it.
	// They are sorted, and "" stands for every host.
	Hostnames []string
}

// Parents returns the route's parents in the order of its status.
func (r *Route) Parents() []Parent {
	if r.isZero() {
		return nil
	}
	spec, _ := specOf(r.Object)
	parents := make([]Parent, len(r.attachments))
	for i, a := range r.attachments {
		p := Parent{Ref: *a.ref, Accepted: r.rejection(&a) == nil}
		if a.gateway != nil {
			p.Gateway = *a.gateway
		}
		for _, listenerHost := range a.hostnames {
			for _, h := range intersect(spec.hostnames, listenerHost) {
				p.Hostnames = append(p.Hostnames, h.effective)
			}
		}
		p.Hostnames = sortedSet(p.Hostnames)
		parents[i] = p
	}
	return parents
}

func sortedSet(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}

// rejection is why the route is not accepted by a parent.
func (r *Route) rejection(a *attachment) *fault {
	if r.hasValid {
		return a.refused
	}
	return cmp.Or(a.refused, r.invalid)
}

func (r *Route) status(controller string) *api.RouteStatus {
	status := &api.RouteStatus{Parents: make([]api.ParentStatus, len(r.attachments))}
	for i, a := range r.attachments {
		c := conditionsOf(r.Object)
		rejection := r.rejection(&a)
		c.holds(accepted, rejection)
		c.holds(resolvedRefs, r.unresolved)
		if rejection == nil && r.invalid != nil {
			c.add(partiallyInvalid, "True", r.invalid.reason, "Dropped Rule: "+r.invalid.message)
		}
		status.Parents[i] = api.ParentStatus{ParentRef: withDefaults(*a.ref), ControllerName: controller, Conditions: c.list}
	}
	return status
}

// withDefaults spells a reference as Kubernetes stores it.
func withDefaults(ref api.ParentRef) api.ParentRef {
	key := ref.Key("")
	ref.Group, ref.Kind = &key.Group, key.Kind
	return ref
}
