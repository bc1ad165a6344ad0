package subroute

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/routekit/routekit/route/api"
)

// The reasons that more than one place gives.
const (
	notOwned  = "NotOwned"
	noGateway = "NoGateway"
)

// A fault is a condition that is not True.
type fault struct {
	status, reason, message string
}

func faultf(reason, format string, args ...any) *fault {
	return &fault{"False", reason, fmt.Sprintf(format, args...)}
}

// condition returns a True one for a nil fault.
func (f *fault) condition(conditionType string, generation int64) api.Condition {
	f = cmp.Or(f, &fault{status: "True", reason: conditionType})
	return api.Condition{Type: conditionType, Status: f.status, Reason: f.reason, Message: f.message, ObservedGeneration: generation}
}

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
	ingress := p.unserved
	switch {
	case ingress != nil:
	case p.unassigned != nil:
		ingress = &fault{"Unknown", p.unassigned.reason, p.unassigned.message}
	default:
		ingress = p.ingressFault(observed)
	}
	generation := p.Route.Metadata.Generation
	status := &api.KnativeRouteStatus{ObservedGeneration: generation, Conditions: api.Conditions{
		p.unassigned.condition("AllTrafficAssigned", generation),
		ingress.condition("IngressReady", generation),
		cmp.Or(p.fault(), ingress).condition("Ready", generation),
	}}
	if p.subs != nil {
		p.addURLs(status)
	}
	return status
}

func (p *Plan) addURLs(status *api.KnativeRouteStatus) {
	urls := map[string]string{}
	for _, s := range p.subs[1:] {
		urls[s.tag] = p.url(s)
	}
	status.URL = p.url(p.subs[0])
	status.Address.URL = p.localURL(p.subs[0])
	status.Traffic = slices.Clone(p.targets)
	if p.fault() != nil {
		status.Traffic = slices.Clone(p.Route.Status.Traffic) // what the HTTPRoutes that it keeps still do
	}
	for i := range status.Traffic {
		status.Traffic[i].URL = urls[status.Traffic[i].Tag]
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
func (p *Plan) ingressFault(observed StatusFunc) *fault {
	for _, s := range p.subs {
		if s.hidden() && len(p.x.settings.localGateways(true)) == 0 {
			return faultf(noGateway, "%s is hidden, and the settings name no local gateway that is not external too", s)
		}
	}
	var waiting *fault
	for _, h := range p.HTTPRoutes {
		for _, ref := range h.Spec.ParentRefs {
			gateway := ref.Key(h.Metadata.Namespace)
			switch c := acceptance(h, gateway, observed); {
			case c.Status == "False":
				return faultf("NotAccepted", "%s does not accept %s (%s): %s", gateway, h.Key(), c.Reason, c.Message)
			case c.Status != "True" && waiting == nil:
				waiting = &fault{"Unknown", "Pending", fmt.Sprintf("%s has yet to accept %s", gateway, h.Key())}
			}
		}
	}
	return waiting
}

// acceptance returns h's current Accepted condition on a gateway, if it has one.
func acceptance(h *api.HTTPRoute, gateway api.Key, observed StatusFunc) api.Condition {
	parents := h.Status.Parents
	if status, ok := observed.of(h.Key()).(*api.RouteStatus); ok && status != nil {
		parents = slices.Concat(status.Parents, parents)
	}
	for _, parent := range parents {
		c := parent.Conditions.Get("Accepted")
		current := c.ObservedGeneration == 0 || c.ObservedGeneration >= h.Metadata.Generation
		if current && parent.ParentRef.Key(h.Metadata.Namespace) == gateway {
			return c
		}
	}
	return api.Condition{}
}
