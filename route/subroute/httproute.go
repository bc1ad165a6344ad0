package subroute

import (
	"reflect"
	"slices"
	"strings"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

// An HTTPRoute is named "<sub-route>.<role>". A sub-route's name is reserved
// and has no dot, so these never collide. Each has one rule, so no number of
// tags meets a limit of HTTPRoute's, and no tag's change touches another's.
const (
	external       = "external"
	local          = "local"
	externalHeader = external + "-header"
	localHeader    = local + "-header"
)

var roles = [...]string{external, local, externalHeader, localHeader}

const (
	tagHeader          = "Knative-Serving-Tag"
	defaultRouteHeader = "Knative-Serving-Default-Route"
)

func (p *Plan) newHTTPRoutes() []*api.HTTPRoute {
	settings, namespace := &p.x.settings, p.Route.Metadata.Namespace
	var routes []*api.HTTPRoute
	add := func(s sub, role string, gateways []Gateway, hosts []string, rule api.HTTPRule) {
		if len(gateways) > 0 {
			routes = append(routes, p.newHTTPRoute(s.name, role, gateways, hosts, rule))
		}
	}
	main := p.subs[0]
	for _, s := range p.subs {
		shares := p.shares(s)
		byHost := p.newRule(shares, nil, p.marks(s))
		if !s.hidden() {
			add(s, external, settings.ExternalGateways, []string{s.host}, byHost)
		}
		add(s, local, settings.localGateways(s.hidden()), s.localHosts(namespace), byHost)

		if s.tag == "" || !settings.TagHeader {
			continue
		}
		byHeader := p.newRule(shares, []match.Field{{Type: match.Exact, Name: tagHeader, Value: s.tag}}, nil)
		hidden := s.hidden() || main.hidden()
		if !hidden {
			add(s, externalHeader, settings.ExternalGateways, []string{main.host}, byHeader)
		}
		add(s, localHeader, settings.localGateways(hidden), main.localHosts(namespace), byHeader)
	}
	return routes
}

func (p *Plan) shares(s sub) []share {
	if s.tag == "" {
		return split(p.targets)
	}
	i := slices.IndexFunc(p.targets, func(t api.TrafficTarget) bool { return t.Tag == s.tag })
	return []share{{p.targets[i].RevisionName, 100}}
}

// newHTTPRoute and newRule spell out the CRD's defaults, so that their result
// equals what an API server makes of it.
func (p *Plan) newHTTPRoute(name, role string, gateways []Gateway, hosts []string, rule api.HTTPRule) *api.HTTPRoute {
	h := &api.HTTPRoute{
		Metadata: p.childMeta(name + "." + role),
		Spec:     api.HTTPRouteSpec{Hostnames: hosts, Rules: []api.HTTPRule{rule}},
	}
	for i, g := range gateways {
		if !slices.ContainsFunc(gateways[:i], func(earlier Gateway) bool { return earlier.key() == g.key() }) {
			ref := api.ParentRef{Group: new(api.GroupGateway), Kind: "Gateway", Namespace: g.Namespace, Name: g.Name}
			h.Spec.ParentRefs = append(h.Spec.ParentRefs, ref)
		}
	}
	if strings.HasPrefix(role, local) {
		// Names inside the cluster do not belong in public DNS.
		h.Metadata.Annotations = map[string]string{
			"external-dns.kubernetes.io/controller":       "none",
			"external-dns.alpha.kubernetes.io/controller": "none",
		}
	}
	if existing, ok := p.x.objects[h.Key()].(*api.HTTPRoute); ok {
		if reflect.DeepEqual(existing.Spec, h.Spec) {
			return existing
		}
		h.Metadata = existing.Metadata
	}
	return h
}

// marks returns the headers that tell a revision which host of the Route a
// request came by. Knative's queue-proxy labels its metrics with them.
func (p *Plan) marks(s sub) []filter.Pair {
	switch {
	case !p.x.settings.TagHeader:
		return nil
	case s.tag == "":
		return []filter.Pair{{Name: defaultRouteHeader, Value: "true"}}
	}
	return []filter.Pair{{Name: tagHeader, Value: s.tag}}
}

// newRule returns a rule for the requests that have the given headers.
func (p *Plan) newRule(shares []share, headers []match.Field, marks []filter.Pair) api.HTTPRule {
	rule := api.HTTPRule{Matches: []match.HTTP{{Path: match.Path{Type: match.PathPrefix, Value: "/"}, Headers: headers}}}
	for _, s := range shares {
		set := []filter.Pair{
			{Name: "Knative-Serving-Namespace", Value: p.Route.Metadata.Namespace},
			{Name: "Knative-Serving-Revision", Value: s.revision},
		}
		rule.BackendRefs = append(rule.BackendRefs, api.BackendRef{
			BackendRef: target.BackendRef{Kind: "Service", Name: s.revision, Port: p.revisionPort(s.revision)},
			Weight:     new(s.percent),
			Filters: []api.Filter{{
				Type:                  "RequestHeaderModifier",
				RequestHeaderModifier: &filter.HeaderModifier{Set: append(set, marks...)},
			}},
		})
	}
	return rule
}

// harmlessHTTPRoutes returns the existing HTTPRoutes that a failing Route keeps.
func (p *Plan) harmlessHTTPRoutes() []*api.HTTPRoute {
	return slices.DeleteFunc(owned[*api.HTTPRoute](p), func(h *api.HTTPRoute) bool {
		name, role, _ := strings.Cut(h.Metadata.Name, ".")
		public := strings.HasPrefix(role, external) || slices.ContainsFunc(h.Spec.ParentRefs, func(ref api.ParentRef) bool {
			return p.x.settings.isExternal(ref.Key(h.Metadata.Namespace))
		})
		onMainHost := role == externalHeader || role == localHeader
		hidden := p.x.hidden(p.Route, name) || onMainHost && p.x.hidden(p.Route, p.Route.Metadata.Name)
		return !p.wants(name) || public && hidden
	})
}
