package route

import (
	"slices"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/attach"
	"github.com/routekit/routekit/route/internal/policy"
	"github.com/routekit/routekit/route/internal/resolve"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/store"
)

// This file takes one route through its stages. Package resolve gives its rules and
// package attach its listeners, and from those it builds the exported Route.

// oldestFirst orders routes so that their hostname conflicts settle in one pass.
func (p *pipeline) oldestFirst(keys []api.Key) []api.Key {
	ages, origins := make([]attach.Age, len(keys)), make([]match.Origin, len(keys))
	for i := range keys {
		if object := p.store.Routes.Peek(keys[i]); object != nil {
			origins[i] = spec.OriginOf(object)
		}
		ages[i] = attach.Age{Key: &keys[i], Origin: &origins[i]}
	}
	slices.SortFunc(ages, attach.Age.Compare)
	sorted := make([]api.Key, len(keys))
	for i, age := range ages {
		sorted[i] = *age.Key
	}
	return sorted
}

// compileRoute replaces a route of any kind in the table and on its listeners.
func (p *pipeline) compileRoute(r *store.Reader, key api.Key) {
	p.unplace(key)
	var route *Route
	var uses *policy.Uses
	var paths *policy.Paths
	if object := p.store.Routes.Peek(key); object != nil {
		route, uses, paths = p.buildRoute(r, new(spec.RouteOf(object)))
	}
	p.routes.Set(key, route)
	p.policies.Uses.Set(key, uses)
	p.policies.Paths.Set(key, paths)
}

// buildRoute returns nil for a route that has only other controllers' parents.
func (p *pipeline) buildRoute(r *store.Reader, written *spec.Route) (*Route, *policy.Uses, *policy.Paths) {
	refs := p.attach.ParentRefs(r, written)
	if len(refs) == 0 {
		if p.options.listeners.Controller != "" {
			return nil, nil, nil
		}
		r.Warn(written.Object, "the route has no parent, so no Gateway serves it: name one in parentRefs")
	}
	route := &Route{
		Key: written.Key, Object: written.Object, Rules: make([]Rule, written.RuleCount),
		origin: spec.OriginOf(written.Object), forceHTTPS: r.ForceHTTPS(written.Object), hasValidRule: written.RuleCount == 0,
	}

	all := &p.scratch
	*all = entries{requests: all.requests[:0], conns: all.conns[:0]}
	var dropsRules, hasInvalidTLS bool
	var withPolicies []api.Key
	for i, resolved := range p.resolve.Rules(r, written) {
		all.add(route.setRule(i, resolved), resolved)
		dropsRules, withPolicies = dropsRules || resolved.BadMatch > 0, append(withPolicies, resolved.WithPolicies...)
		hasInvalidTLS = hasInvalidTLS || resolved.InvalidTLS != nil
	}

	attached := p.attach.Attach(r, &attach.Route{
		Route: written, Age: attach.Age{Key: &route.Key, Origin: &route.origin}, Refs: refs,
		HoldsHostnames: route.hasValidRule || len(all.requests) > 0, DropsRules: dropsRules,
	})
	if hasInvalidTLS && !attached.OnlyPassesThrough() {
		route.reportInvalidTLS()
	}
	route.attachments, route.assumed = attached.Attachments, r.Notes.Assumed
	p.place(route, written.Hostnames, all, attached)
	return route, route.uses(withPolicies), p.pathsThrough(route, attached.Placements)
}

// reportInvalidTLS counts the invalid policies on r's backends as references that do not resolve.
func (r *Route) reportInvalidTLS() {
	for i := range r.Rules {
		if extras := r.Rules[i].extras; extras.InvalidTLS != nil {
			extras.Unresolved = extras.Unresolved.And(extras.InvalidTLS)
			r.unresolved = r.unresolved.And(extras.InvalidTLS.InRule(i))
		}
	}
}

// uses returns which Gateways reach the given backends through r, or nil without any.
func (r *Route) uses(backends []api.Key) *policy.Uses {
	if len(backends) == 0 {
		return nil
	}
	uses := &policy.Uses{Backends: backends}
	for _, a := range r.attachments {
		if a.Refused == nil {
			uses.Gateways = append(uses.Gateways, *a.Gateway)
		}
	}
	return uses
}

func (r *Route) setRule(i int, resolved *resolve.Rule) *Rule {
	rule := &r.Rules[i]
	*rule = Rule{Route: r, Index: i, Name: resolved.Name, Backends: make([]Backend, len(resolved.Backends)), extras: &plainRule}
	for i := range resolved.Backends {
		rule.Backends[i] = r.newBackend(&resolved.Backends[i])
	}
	if !resolved.Filters.Empty() || resolved.RuleSettings != (resolve.RuleSettings{}) {
		rule.extras = &ruleExtras{r.newChain(&resolved.Filters), resolved.RuleSettings}
	}
	r.unresolved = r.unresolved.And(resolved.Unresolved.InRule(i))
	r.invalidRules = r.invalidRules.And(resolved.Invalid.InRule(i))
	r.hasValidRule = r.hasValidRule || resolved.Invalid == nil
	return rule
}

func (r *Route) newBackend(resolved *resolve.Backend) Backend {
	b := Backend{route: r, ref: resolved.Ref, port: resolved.Port, weight: resolved.Weight, extras: &plainBackend}
	if !resolved.Filters.Empty() || resolved.BackendSettings != (resolve.BackendSettings{}) {
		b.extras = &backendExtras{r.newChain(&resolved.Filters), resolved.BackendSettings}
	}
	return b
}

func (r *Route) newChain(resolved *resolve.Filters) chain {
	c := chain{filters: resolved.List, hasCORS: resolved.HasCORS, extensions: resolved.Extensions}
	for _, m := range resolved.Mirrors {
		c.mirrors = append(c.mirrors, mirror{m.Mirror, new(r.newBackend(&m.Backend))})
	}
	for _, server := range resolved.AuthServers {
		c.authServers = append(c.authServers, new(r.newBackend(&server)))
	}
	return c
}
