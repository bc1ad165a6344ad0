package resolve

import (
	"fmt"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// The filters of a listener resolve as those of a rule do, with the Gateway or
// ListenerSet in the place of the route. Only their faults have other names.

// ListenerFilters are the filters that a listener runs before it matches a request.
type ListenerFilters struct {
	Filters
	// Invalid is a type or a value that cannot be carried out, and Unresolved a
	// reference that does not resolve. With either, no request may pass.
	Invalid, Unresolved *status.Fault
	// WithPolicies is as in a [Rule].
	WithPolicies []api.Key
}

// ListenerFilters resolves the filters of one of a parent's listeners. It returns
// nil if there are none.
func (s *Stage) ListenerFilters(reader *store.Reader, parent api.Object, l *api.Listener) *ListenerFilters {
	written := l.Filters.Requests
	if len(written) == 0 {
		return nil
	}
	all := new(ListenerFilters)
	if l.Protocol != "HTTP" && l.Protocol != "HTTPS" {
		all.Invalid = status.Faultf(status.InvalidListenerFilter, "filters.requests: a %s listener sees no requests", l.Protocol)
		return all
	}
	referrer := &spec.Route{Key: parent.Key(), Object: parent}
	for i, f := range written {
		field := fmt.Sprintf("filters.requests[%d]", i)
		if f.Type != "ExternalAuth" && f.Type != "ExtensionRef" {
			all.Invalid = all.Invalid.And(status.Faultf(status.UnsupportedValue, "%s: a listener cannot have a filter of the type %q", field, f.Type))
			continue
		}
		r := resolver{Reader: reader, options: &s.Options, policies: s.Policies, xbackends: s.XBackends, extensions: s.Extensions, route: referrer}
		one := r.filters(written[i:i+1], false)
		for j, resolved := range one.List {
			if key, ok := one.Extensions[j]; ok {
				all.markNext(key)
			}
			all.List = append(all.List, resolved)
		}
		all.AuthServers = append(all.AuthServers, one.AuthServers...)
		all.WithPolicies = append(all.WithPolicies, r.rule.WithPolicies...)

		unresolved, reason := r.rule.UnresolvedFilter.And(r.rule.InvalidTLS), status.InvalidListenerFilterRef
		if unresolved != nil && unresolved.Reason == status.RefNotPermitted {
			reason = status.RefNotPermitted
		}
		all.Unresolved = all.Unresolved.And(status.FaultIn(reason, field, unresolved.Err()))
		all.Invalid = all.Invalid.And(status.FaultIn(status.InvalidListenerFilter, field, r.rule.Invalid.Err()))
	}
	return all
}
