package main

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
)

// A router keeps one list in order of precedence, and takes the first entry that holds.
type router struct {
	gateways []*api.Gateway
	entries  []entry
}

// An entry is one match of one rule, for one hostname.
type entry struct {
	route    *api.HTTPRoute
	rule     api.HTTPRule
	hostname string
	match    match.HTTP
}

func (rt *router) add(r *api.HTTPRoute) {
	for _, hostname := range orZero(r.Spec.Hostnames) {
		for _, rule := range r.Spec.Rules {
			for _, m := range orZero(rule.Matches) {
				rt.entries = append(rt.entries, entry{r, rule, hostname, m})
			}
		}
	}
	// A stable sort keeps equal rules in their order.
	slices.SortStableFunc(rt.entries, func(a, b entry) int {
		return cmp.Or(
			slices.Compare(b.rank(), a.rank()),
			a.route.Metadata.CreationTimestamp.Compare(b.route.Metadata.CreationTimestamp),
			strings.Compare(fullName(a.route), fullName(b.route)),
		)
	})
}

func (rt *router) route(gateway string, port int, r *http.Request) (entry, bool) {
	g, l := rt.listener(gateway, port, r.URL.Hostname())
	for _, e := range rt.entries {
		if l != nil && attaches(e.route, g, l) && e.holds(r) {
			return e, true
		}
	}
	return entry{}, false
}

func (rt *router) listener(gateway string, port int, host string) (owner *api.Gateway, best *api.Listener) {
	for _, g := range rt.gateways {
		for _, l := range g.Spec.Listeners {
			if (gateway == "" || gateway == fullName(g)) && l.Port == port && covers(l.Hostname, host) &&
				(best == nil || specificity(l.Hostname) > specificity(best.Hostname)) {
				owner, best = g, &l
			}
		}
	}
	return owner, best
}

func attaches(r *api.HTTPRoute, g *api.Gateway, l *api.Listener) bool {
	admitted := r.Metadata.Namespace == g.Metadata.Namespace || l.AllowedRoutes.Namespaces.From == "All"
	return admitted && slices.ContainsFunc(r.Spec.ParentRefs, func(p api.ParentRef) bool {
		return p.Key(r.Metadata.Namespace) == g.Key() && (p.SectionName == "" || p.SectionName == l.Name)
	})
}

func (e entry) holds(r *http.Request) bool {
	seen := map[string]bool{} // of two entries with one name, the first counts
	for _, h := range e.match.Headers {
		name := strings.ToLower(h.Name)
		if !seen[name] && r.Header.Get(name) != h.Value {
			return false
		}
		seen[name] = true
	}
	for _, q := range e.match.QueryParams {
		if r.URL.Query().Get(q.Name) != q.Value {
			return false
		}
	}
	pathHolds := r.URL.Path == e.match.Path.Value
	if e.match.Path.Type != match.Exact {
		pathHolds = strings.HasPrefix(r.URL.Path+"/", e.prefix()+"/")
	}
	return pathHolds && covers(e.hostname, r.URL.Hostname()) && (e.match.Method == "" || e.match.Method == r.Method)
}

func (e entry) prefix() string { return strings.TrimSuffix(e.match.Path.Value, "/") }

// rank lists what counts for precedence, the weightiest first.
func (e entry) rank() []int {
	path := len(e.prefix())
	if e.match.Path.Type == match.Exact {
		path = math.MaxInt
	}
	return []int{specificity(e.hostname), path, min(len(e.match.Method), 1), len(e.match.Headers), len(e.match.QueryParams)}
}

func covers(hostname, host string) bool {
	suffix, wild := strings.CutPrefix(hostname, "*")
	return hostname == "" || hostname == host || wild && strings.HasSuffix(host, suffix)
}

func specificity(hostname string) int {
	if hostname == "" || hostname[0] == '*' {
		return len(hostname)
	}
	return math.MaxInt
}

func fullName(o api.Object) string { return o.Meta().Namespace + "/" + o.Meta().Name }

// orZero makes an empty list, which stands for everything, a list of one.
func orZero[T any](list []T) []T {
	if len(list) == 0 {
		return make([]T, 1)
	}
	return list
}
