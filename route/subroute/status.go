package subroute

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/routekit/routekit/route/api"
)

// Knative's condition types, and the reasons that more than one place gives.
const (
	allTrafficAssigned = "AllTrafficAssigned"
	ingressReady       = "IngressReady"
	ready              = "Ready"

	notOwned  = "NotOwned"
	noGateway = "NoGateway"
)

// A fault is a condition that is not True.
type fault struct {
	condition, status, reason, message string
}

func faultf(condition, reason, format string, args ...any) *fault {
	return &fault{condition, "False", reason, fmt.Sprintf(format, args...)}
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
// out. Its conditions have no transition times.
func (p *Plan) Status(observed StatusFunc) *api.KnativeRouteStatus {
	status := &api.KnativeRouteStatus{ObservedGeneration: p.Route.Metadata.Generation}
	f := p.fault
	if f == nil {
		f = p.ingressFault(observed)
	}
	for _, conditionType := range []string{allTrafficAssigned, ingressReady, ready} {
		c := api.Condition{Type: conditionType, Status: "True", Reason: conditionType, ObservedGeneration: status.ObservedGeneration}
		switch {
		case f == nil:
		case conditionType == ready, conditionType == f.condition:
			c.Status, c.Reason, c.Message = f.status, f.reason, f.message
		case conditionType == ingressReady, p.targets == nil:
			c.Status, c.Reason, c.Message = "Unknown", f.reason, f.message
		}
		status.Conditions = append(status.Conditions, c)
	}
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
	if p.fault != nil {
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
			return faultf(ingressReady, noGateway, "%s is hidden, and the settings name no local gateway that is not external too", s)
		}
	}
	var waiting *fault
	for _, h := range p.HTTPRoutes {
		for _, ref := range h.Spec.ParentRefs {
			gateway := ref.Key(h.Metadata.Namespace)
			switch c := acceptance(h, gateway, observed); {
			case c.Status == "False":
				return faultf(ingressReady, "NotAccepted", "%s does not accept %s (%s): %s", gateway, h.Key(), c.Reason, c.Message)
			case c.Status != "True" && waiting == nil:
				waiting = &fault{ingressReady, "Unknown", "Pending", fmt.Sprintf("%s has yet to accept %s", gateway, h.Key())}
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
