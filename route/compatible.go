package route

import (
	"slices"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
)

// filterCounts counts the filters that bear on a rule's one action.
type filterCounts struct {
	direct, redirect, rewrite, requestHeaders, replacePrefix int
}

func (n filterCounts) plus(filters []api.Filter) filterCounts {
	for i := range filters {
		var path *filter.PathModifier
		switch f := &filters[i]; {
		case f.ExtensionRef != nil && isDirectResponse(*f.ExtensionRef):
			n.direct++
		case f.RequestRedirect != nil:
			n.redirect, path = n.redirect+1, f.RequestRedirect.Path
		case f.URLRewrite != nil:
			n.rewrite, path = n.rewrite+1, f.URLRewrite.Path
		case f.RequestHeaderModifier != nil:
			n.requestHeaders++
		}
		if path != nil && path.Type == filter.ReplacePrefixMatch {
			n.replacePrefix++
		}
	}
	return n
}

// checkCompatible holds a rule to one action, whichever backend is picked.
func checkCompatible(spec *ruleSpec) *fault {
	const reason = "IncompatibleFilters"
	own := filterCounts{}.plus(spec.filters)
	switch {
	case own.direct > 1:
		return faultf(reason, "a rule can have only one DirectResponse")
	case own.direct > 0 && len(spec.backends) > 0:
		return faultf(reason, "a DirectResponse cannot stand beside backendRefs")
	case own.direct > 0 && own.redirect+own.rewrite+own.requestHeaders > 0:
		return faultf(reason, "a DirectResponse cannot stand beside RequestRedirect, URLRewrite or RequestHeaderModifier")
	case own.redirect > 0 && len(spec.backends) > 0:
		return faultf(reason, "a RequestRedirect cannot stand beside backendRefs")
	}
	for _, backend := range orDefault(spec.backends, noBackend) {
		switch all := own.plus(backend.Filters); {
		case all.redirect > 0 && all.rewrite > 0:
			return faultf(reason, "a RequestRedirect cannot stand beside a URLRewrite")
		case all.replacePrefix > 0 && slices.ContainsFunc(spec.http, isNoPrefix):
			return faultf(reason, "ReplacePrefixMatch needs matches of the type PathPrefix")
		}
	}
	return nil
}

var noBackend = []api.BackendRef{{}}

func isNoPrefix(m match.HTTP) bool {
	return m.Path.Type != "" && m.Path.Type != match.PathPrefix
}
