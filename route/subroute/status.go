package subroute

import (
	"cmp"
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/status"
)

// A StatusFunc returns the status of a Gateway, or of an HTTPRoute as planned,
// or nil. The Status method of a compiled table is one. Where it has no answer,
// or is nil, the status of the object given to [Expand] counts.
type StatusFunc func(api.Key) api.Status

func (f StatusFunc) of(key api.Key) api.Status {
	if f == nil {
		return nil
	}
	return f(key)
}

// Status returns the Route's status as it stands once [Plan.Steps] are carried
// out. Its conditions have no transition times. It is nil for a Plan that [Expand]
// did not make.
func (p *Plan) Status(observed StatusFunc) *api.KnativeRouteStatus {
	if p.x == nil {
		return nil
	}
	unserved := p.unserved
	if p.fault() == nil {
		unserved = p.ingressFault(observed)
	}
	generation := p.Route.Metadata.Generation
	result := &api.KnativeRouteStatus{ObservedGeneration: generation, Conditions: status.KnativeRoute(generation, p.unassigned, unserved)}
	if p.subs != nil {
		p.addURLs(result)
	}
	return result
}

func (p *Plan) addURLs(result *api.KnativeRouteStatus) {
	urls := map[string]string{}
	for _, s := range p.subs[1:] {
		urls[s.tag] = p.url(s)
	}
	result.URL = p.url(p.subs[0])
	result.Address.URL = p.localURL(p.subs[0])
	result.Traffic = slices.Clone(p.targets)
	if p.fault() != nil {
		result.Traffic = slices.Clone(p.Route.Status.Traffic) // what the HTTPRoutes that it keeps still do
	}
	for i := range result.Traffic {
		result.Traffic[i].URL = urls[result.Traffic[i].Tag]
	}
}

func (p *Plan) url(s sub) string {
	if s.hidden() {
		return p.localURL(s)
	}
	return cmp.Or(p.x.settings.Scheme, "http") + "://" + s.host
}

func (p *Plan) localURL(s sub) string {
	return "http://" + s.name + "." + p.Route.Metadata.Namespace + "." + localDomain
}

// ingressFault says why not every host is served, preferring a refusal to a wait.
func (p *Plan) ingressFault(observed StatusFunc) *status.Fault {
	for _, s := range p.subs {
		if s.hidden() && len(p.x.settings.localGateways(true)) == 0 {
			return status.Faultf(status.NoGateway, "%s is hidden, and the settings name no local gateway that is not external too", s)
		}
	}
	var waiting *status.Fault
	for _, h := range p.HTTPRoutes {
		for _, ref := range h.Spec.ParentRefs {
			gateway := ref.Key(h.Metadata.Namespace)
			switch c := acceptance(h, gateway, observed); {
			case c.Status == status.False:
				return status.Faultf(status.NotAccepted, "%s does not accept %s (%s): %s", gateway, h.Key(), c.Reason, c.Message)
			case c.Status != status.True && waiting == nil:
				waiting = status.Faultf(status.Pending, "%s has yet to accept %s", gateway, h.Key())
			}
		}
	}
	return waiting
}

// acceptance returns h's current Accepted condition on a gateway, if it has one.
func acceptance(h *api.HTTPRoute, gateway api.Key, observed StatusFunc) api.Condition {
	parents := h.Status.Parents
	if computed, ok := observed.of(h.Key()).(*api.RouteStatus); ok && computed != nil {
		parents = slices.Concat(computed.Parents, parents)
	}
	for _, parent := range parents {
		c := status.Accepted.Of(parent.Conditions)
		current := c.ObservedGeneration == 0 || c.ObservedGeneration >= h.Metadata.Generation
		if current && parent.ParentRef.Key(h.Metadata.Namespace) == gateway {
			return c
		}
	}
	return api.Condition{}
}
