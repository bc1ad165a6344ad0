package subroute

import (
	"fmt"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/status"
)

// controllerRef returns a reference to an object of one of Knative's kinds.
func controllerRef(kind string, m *api.ObjectMeta) api.OwnerRef {
	return api.OwnerRef{APIVersion: api.GroupKnative + "/v1", Kind: kind, Name: m.Name, UID: m.UID, Controller: true}
}

// routeRef returns o's reference to the Knative Route that owns it, or to the
// Knative Service that stood for that Route.
func routeRef(o api.Object) (api.OwnerRef, bool) {
	for _, ref := range o.Meta().OwnerReferences {
		if (ref.Kind == "Route" || ref.Kind == "Service") && strings.HasPrefix(ref.APIVersion, api.GroupKnative+"/") {
			return ref, true
		}
	}
	return api.OwnerRef{}, false
}

// owns reports whether o is the Route's. What was made for a Knative Service
// passes to its Route once that appears.
func (p *Plan) owns(o api.Object) bool {
	ref, ok := routeRef(o)
	m := &p.Route.Metadata
	switch {
	case !ok || ref.Name != m.Name:
		return false
	case ref.Kind == "Route":
		return sameUID(ref.UID, m.UID)
	}
	if s := p.x.knativeService(m.Namespace, m.Name); s != nil {
		return sameUID(ref.UID, s.Metadata.UID)
	}
	maker, ok := routeRef(p.Route)
	return ok && maker.Kind == "Service" && maker.Name == ref.Name && sameUID(ref.UID, maker.UID)
}

// sameUID compares UIDs only where both are known, since files seldom have them.
func sameUID(a, b string) bool { return a == b || a == "" || b == "" }

// claims says who holds each name that no object's owner reference settles.
type claims struct {
	names map[api.Key]*Plan // placeholders
	hosts map[string]*Plan
}

// settleClaims fails each plan that wants what is another's. The plans come
// oldest first. One that loses a name claims none, and so displaces nobody.
func (x *expansion) settleClaims(plans []*Plan) {
	c := claims{map[api.Key]*Plan{}, map[string]*Plan{}}
	for _, p := range plans {
		c.keepServed(p)
	}
	for _, p := range plans {
		if f := c.conflict(p); f != nil {
			p.unserved = f
			continue
		}
		for _, s := range p.subs {
			c.names[serviceKey(p.Route.Metadata.Namespace, s.name)] = p
			for _, host := range p.externalHosts(s) {
				c.hosts[host] = p
			}
		}
	}
}

// keepServed leaves a host with the Route that already serves it, whatever its age.
func (c claims) keepServed(p *Plan) {
	served := map[string]bool{}
	for _, h := range owned[*api.HTTPRoute](p) {
		for _, host := range h.Spec.Hostnames {
			served[host] = true
		}
	}
	for _, s := range p.subs {
		for _, host := range p.externalHosts(s) {
			if served[host] && c.hosts[host] == nil {
				c.hosts[host] = p
			}
		}
	}
}

// externalHosts returns the hosts of s on external gateways, where a template
// can give the same one to a Route of any namespace.
func (p *Plan) externalHosts(s sub) []string {
	if s.hidden() {
		return nil
	}
	settings := &p.x.settings
	if slices.ContainsFunc(settings.LocalGateways, func(g Gateway) bool { return settings.isExternal(g.key()) }) {
		return append(s.localHosts(p.Route.Metadata.Namespace), s.host)
	}
	return []string{s.host}
}

func (c claims) conflict(p *Plan) *status.Fault {
	for _, s := range p.subs {
		if owner := c.nameOwner(p, s.name); owner != "" {
			return status.Faultf(status.NotOwned, "%s needs the name %q, which belongs to %s", s, s.name, owner)
		}
		for _, host := range p.externalHosts(s) {
			if holder := c.hosts[host]; holder != nil && holder != p {
				return status.Faultf(status.NotOwned, "%s needs the host %q, which belongs to %s", s, host, holder.Route.Key())
			}
		}
	}
	return nil
}

// nameOwner describes who keeps p from using a name, or returns "".
func (c claims) nameOwner(p *Plan, name string) string {
	namespace := p.Route.Metadata.Namespace
	service := serviceKey(namespace, name)
	keys := []api.Key{service}
	for _, role := range roles {
		keys = append(keys, api.Key{Group: api.GroupGateway, Kind: "HTTPRoute", Namespace: namespace, Name: name + "." + role})
	}
	for _, key := range keys {
		if o := p.x.objects[key]; o != nil && !p.owns(o) {
			return describeOwner(o, p.Route)
		}
	}
	switch {
	case p.x.objects[service] != nil:
		return ""
	case c.names[service] != nil:
		return c.names[service].Route.Key().String()
	case slices.ContainsFunc(p.targets, func(t api.TrafficTarget) bool { return t.RevisionName == name }):
		return "the assumed Service of its revision"
	}
	return ""
}

func describeOwner(o api.Object, rival *api.KnativeRoute) string {
	switch ref, ok := routeRef(o); {
	case !ok:
		return fmt.Sprintf("%s, an object that no Route owns", o.Key())
	case ref.Kind == "Service":
		return fmt.Sprintf("the Knative Service %q, with UID %q", ref.Name, ref.UID)
	case ref.Name == rival.Metadata.Name:
		return fmt.Sprintf("an earlier %s, with UID %q", rival.Key(), ref.UID)
	default:
		return routeKey(rival.Metadata.Namespace, ref.Name).String()
	}
}
