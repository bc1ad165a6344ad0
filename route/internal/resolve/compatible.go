package resolve

import (
	"slices"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
)

// A rule does one thing with a request: it answers, redirects or forwards. This file
// finds the filters that ask for two of those, also across a rule and its backend.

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
func checkCompatible(rule *spec.Rule) *status.Fault {
	const reason = status.IncompatibleFilters
	own := filterCounts{}.plus(rule.Filters)
	switch {
	case own.direct > 1:
		return status.Faultf(reason, "a rule can have only one DirectResponse")
	case own.direct > 0 && len(rule.Backends) > 0:
		return status.Faultf(reason, "a DirectResponse cannot stand beside backendRefs")
	case own.direct > 0 && own.redirect+own.rewrite+own.requestHeaders > 0:
		return status.Faultf(reason, "a DirectResponse cannot stand beside RequestRedirect, URLRewrite or RequestHeaderModifier")
	case own.redirect > 0 && len(rule.Backends) > 0:
		return status.Faultf(reason, "a RequestRedirect cannot stand beside backendRefs")
	}
	for _, backend := range spec.OrDefault(rule.Backends, noBackend) {
		switch all := own.plus(backend.Filters); {
		case all.redirect > 0 && all.rewrite > 0:
			return status.Faultf(reason, "a RequestRedirect cannot stand beside a URLRewrite")
		case all.replacePrefix > 0 && slices.ContainsFunc(rule.HTTP, isNoPrefix):
			return status.Faultf(reason, "ReplacePrefixMatch needs matches of the type PathPrefix")
		}
	}
	return nil
}

var noBackend = []api.BackendRef{{}}

func isNoPrefix(m match.HTTP) bool {
	return m.Path.Type != "" && m.Path.Type != match.PathPrefix
}
