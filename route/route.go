package route

import (
	"cmp"
	"slices"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/attach"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// A Route is a compiled route of any of the five kinds.
type Route struct {
	api.Key
	Object api.Object
	// Rules holds every rule of the spec, the broken ones too.
	Rules []Rule

	origin       match.Origin
	attachments  []attach.Attachment
	unresolved   *status.Fault
	invalidRules *status.Fault
	hasValidRule bool
	forceHTTPS   spec.Toggle
	assumed      []store.Assumption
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
	hostnames := spec.RouteOf(r.Object).Hostnames
	parents := make([]Parent, len(r.attachments))
	for i, a := range r.attachments {
		p := Parent{Ref: *a.Ref, Accepted: r.notAccepted(&a) == nil}
		if a.Gateway != nil {
			p.Gateway = *a.Gateway
		}
		for _, listenerHost := range a.Hostnames {
			for _, h := range spec.Intersect(hostnames, listenerHost) {
				p.Hostnames = append(p.Hostnames, h.Effective)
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

// notAccepted is why a parent does not accept the route.
func (r *Route) notAccepted(a *attach.Attachment) *status.Fault {
	if r.hasValidRule {
		return a.Refused
	}
	return cmp.Or(a.Refused, r.invalidRules)
}

func (r *Route) status(controller string) *api.RouteStatus {
	parents := make([]api.ParentStatus, len(r.attachments))
	for i, a := range r.attachments {
		conditions := status.RouteParent(r.Object.Meta().Generation, r.notAccepted(&a), r.unresolved, r.invalidRules)
		parents[i] = api.ParentStatus{ParentRef: withDefaults(*a.Ref), ControllerName: controller, Conditions: conditions}
	}
	return &api.RouteStatus{Parents: parents}
}

// withDefaults spells a reference as Kubernetes stores it.
func withDefaults(ref api.ParentRef) api.ParentRef {
	key := ref.Key("")
	ref.Group, ref.Kind = &key.Group, key.Kind
	return ref
}
