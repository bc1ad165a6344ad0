package analyze

// A listener's filters run before its rules are matched. The search therefore works on
// requests as those filters leave them, and its proofs hold whatever they do. But an
// outcome asks no auth server, so this file has a diff report any change in the filters.

import (
	"reflect"
	"slices"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze/internal/value"
	"github.com/routekit/routekit/route/api"
)

// A listenerAction is what a listener does to a request before it is matched.
type listenerAction struct {
	broken   bool
	compiled []filter.Filter
	// extensions has the key of each ExtensionRef at its place among the filters,
	// since one that is assumed is not compiled.
	extensions []api.Key
}

func listenerActionOf(l *route.Listener) (a listenerAction) {
	if !l.Guards() || !l.Programmed {
		return a
	}
	a.broken, a.compiled = l.Err() != nil, l.Filters()
	for _, f := range l.Spec.Filters.Requests {
		var key api.Key
		if ref := f.ExtensionRef; ref != nil {
			key = api.Key{Group: ref.Group, Kind: ref.Kind, Namespace: l.Parent.Namespace, Name: ref.Name}
		}
		a.extensions = append(a.extensions, key)
	}
	return a
}

// answersAll reports whether no request gets past the filters.
func (a listenerAction) answersAll() bool {
	return a.broken || slices.ContainsFunc(a.compiled, func(f filter.Filter) bool {
		_, ok := f.(*filter.DirectResponse)
		return ok
	})
}

// compareListenerFilters notes a change in the filters for the region's hosts. It also
// tries a request that no rule takes, since filters may answer that as well.
func (r *region) compareListenerFilters() {
	before, after := listenerActionOf(r.listeners[0]), listenerActionOf(r.listeners[1])
	if reflect.DeepEqual(before, after) {
		return
	}
	if l := r.listeners[1]; l != nil && r.listeners[0] != nil {
		r.undecided[undecidedKey{object: l.Parent, rule: -1, listener: l.Name, reason: describeHidden([]string{describeFilterChange(r.listeners)})}] = true
	}
	s := r.searchFor(pair{})
	if s == nil {
		return
	}
	if p, verdict := s.run(); verdict == value.Found {
		if c := r.tryRequest(r.port, new(requestOn(r.port, s.host, p)), ""); c != nil {
			r.changes = append(r.changes, c)
		}
	}
}

func describeFilterChange(listeners [2]*route.Listener) string {
	switch {
	case !listeners[0].Guards():
		return "filters, which are new"
	case !listeners[1].Guards():
		return "filters, which are gone"
	}
	return "filters"
}
