package route

import (
	"iter"
	"slices"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/attach"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/resolve"
	"github.com/routekit/routekit/route/internal/spec"
)

// Each listener has a matcher tree. This file puts a route's matches into the trees of
// the listeners that it is attached to, and takes them out again when it changes.

// listenerRoutes are the routes on one listener. They last for as long as the
// listener's parent admits the same routes.
type listenerRoutes struct {
	parent   api.Key
	attached int
	requests *sharedTree
	conns    match.ConnBuilder[*Rule]
	excluded incr.Map[api.Key, *excludedRoute]
	changed  bool // since the listener was published
}

// A sharedTree holds the request matches of listeners that have the same routes, as
// those on ports 80 and 443 often do. A parent's listeners with one hostname start on
// one tree. When a route takes only some of them, those move to a clone for good.
type sharedTree struct {
	*match.Builder[*Rule]
	listeners int
}

// resetListenerRoutes empties the listeners of a parent that admits other routes than
// before. All its routes are due, and will fill them again.
func (p *pipeline) resetListenerRoutes(key api.Key, old, current *attach.Parent) {
	if old != nil {
		for i := range old.Listeners {
			delete(p.routesOn, &old.Listeners[i])
		}
	}
	if current == nil {
		return
	}
	trees := map[string]*sharedTree{}
	for i := range current.Listeners {
		l := &current.Listeners[i]
		if trees[l.Hostname] == nil {
			trees[l.Hostname] = &sharedTree{Builder: match.NewBuilder[*Rule](p.options.rules.Match)}
		}
		trees[l.Hostname].listeners++
		p.routesOn[l] = &listenerRoutes{parent: key, requests: trees[l.Hostname]}
	}
}

// entries are a route's matches as the trees take them, as yet without a hostname.
type entries struct {
	requests []match.Entry[*Rule]
	conns    []match.ConnEntry[*Rule]
}

func (e *entries) add(rule *Rule, resolved *resolve.Rule) {
	origin := &rule.Route.origin
	for i, pattern := range resolved.Requests {
		e.requests = append(e.requests, match.Entry[*Rule]{Pattern: pattern, Origin: origin, Rule: rule.Index, Match: i, Value: rule})
	}
	for _, m := range resolved.Conns {
		e.conns = append(e.conns, match.ConnEntry[*Rule]{
			Source: m.Source, Destination: m.Destination, Origin: origin, Rule: rule.Index, Match: m.Index, Value: rule,
		})
	}
}

func (e *entries) clone() entries {
	return entries{slices.Clone(e.requests), slices.Clone(e.conns)}
}

func (e *entries) eachRequest(hostnames []spec.Hostname, visit func(match.Entry[*Rule])) {
	for _, hostname := range hostnames {
		for _, entry := range e.requests {
			entry.Host = hostname.Own
			visit(entry)
		}
	}
}

func (e *entries) eachConn(hostnames []spec.Hostname, visit func(match.ConnEntry[*Rule])) {
	for _, hostname := range hostnames {
		for _, entry := range e.conns {
			entry.Host = hostname.Own
			visit(entry)
		}
	}
}

// A placedRoute is what it takes to remove a route from its listeners.
type placedRoute struct {
	entries
	isCounted    bool
	placements   []*attach.Placement
	servedBy     []serving
	excludedFrom []*listenerRoutes
}

// A serving is a listener that has a route's matches, under some hostnames.
type serving struct {
	*listenerRoutes
	hostnames []spec.Hostname
}

// place adds a route to its listeners. It copies what it keeps of all.
func (p *pipeline) place(route *Route, hostnames []string, all *entries, attached attach.Result) {
	placed := placedRoute{entries: *all, isCounted: route.hasValidRule, placements: attached.Placements}
	if !p.engine.Once || len(attached.Exclusions) > 0 {
		placed.entries = all.clone()
	}
	placed.servedBy = make([]serving, 0, len(attached.Placements))
	for _, at := range attached.Placements {
		if at.Displaced == nil {
			placed.servedBy = append(placed.servedBy, serving{p.routesOn[at.Listener], at.Hostnames})
		}
	}
	for group := range placed.byTree() {
		all.eachRequest(group[0].hostnames, treeOfTheirOwn(group).Add)
	}
	for _, l := range placed.servedBy {
		all.eachConn(l.hostnames, l.conns.Add)
		p.count(&placed, l.listenerRoutes, +1)
	}
	for _, e := range attached.Exclusions {
		l := p.routesOn[e.Listener]
		l.excluded.Set(route.Key, &excludedRoute{route, spec.Intersect(hostnames, ""), e.Refused, placed.entries})
		placed.excludedFrom = append(placed.excludedFrom, l)
		p.republish(l)
	}
	if !p.engine.Once {
		p.placedRoutes[route.Key] = new(placed)
	}
}

// unplace undoes place, if the route was placed.
func (p *pipeline) unplace(key api.Key) {
	placed := p.placedRoutes[key]
	if placed == nil {
		return
	}
	delete(p.placedRoutes, key)
	p.attach.Detach(placed.placements)
	for group := range placed.byTree() { // each listener on such a tree has the route
		placed.eachRequest(group[0].hostnames, group[0].requests.Delete)
	}
	for _, l := range placed.servedBy {
		placed.eachConn(l.hostnames, l.conns.Delete)
		p.count(placed, l.listenerRoutes, -1)
	}
	for _, l := range placed.excludedFrom {
		l.excluded.Delete(key)
		p.republish(l)
	}
}

func (p *pipeline) count(route *placedRoute, l *listenerRoutes, delta int) {
	if route.isCounted {
		l.attached += delta
	}
	p.republish(l)
}

func (p *pipeline) republish(l *listenerRoutes) {
	if !l.changed {
		l.changed = true
		p.stages.publishParent.Schedule(l.parent)
	}
}

// byTree yields the route's listeners in groups that share a tree, and so also a
// hostname. The caller may move a group to another tree. It reorders r.servedBy.
func (r *placedRoute) byTree() iter.Seq[[]serving] {
	return func(yield func([]serving) bool) {
		for rest := r.servedBy; len(rest) > 0 && len(r.requests) > 0; {
			tree, n := rest[0].requests, 0
			for i, l := range rest {
				if l.requests == tree {
					rest[n], rest[i] = l, rest[n]
					n++
				}
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// treeOfTheirOwn returns the tree of a group, after moving the group to a clone if
// other listeners share it.
func treeOfTheirOwn(group []serving) *sharedTree {
	tree := group[0].requests
	if len(group) < tree.listeners {
		tree.listeners -= len(group)
		tree = &sharedTree{tree.Clone(), len(group)}
		for _, l := range group {
			l.requests = tree
		}
	}
	return tree
}
