package analyze

// A diff must know whether two matches do the same thing with their traffic, since
// then it needs no witness for them. This file collects what a match does in a form
// that can be compared. One part of it shows in a [route.Outcome], such as the
// backends, and another does not, such as the timeouts.

import (
	"slices"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/retry"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

// An action is what an entry does with the traffic that it wins.
type action struct {
	visibleAction
	filters []api.Filter // the rule's and its backends', as written

	timeouts *retry.Timeouts
	retry    *retry.Policy
	session  *target.SessionPersistence
	sections []section // of an assumed Gateway
}

// visibleAction is the part of an action that an outcome shows, apart from mirrors.
type visibleAction struct {
	broken, forcesHTTPS bool
	listener            listenerAction
	compiled            []filter.Filter
	backends            []backendAction
	prefix              string // the one that matched, if a filter replaces it
}

type backendAction struct {
	ref                target.BackendRef
	weight             int
	failing            bool
	compiled           []filter.Filter
	overTLSName        string // "" for plain text
	external, protocol string
}

// actionOf returns what an entry of a listener does, and nil for a nil entry.
func (s *gatewayIndex) actionOf(l *route.Listener, e *entry) *action {
	if e == nil {
		return nil
	}
	if e.action == nil {
		e.action = newAction(s, l, e)
	}
	return e.action
}

func newAction(s *gatewayIndex, l *route.Listener, e *entry) *action {
	rule := e.Value
	a := &action{visibleAction: visibleAction{broken: rule.Err() != nil, forcesHTTPS: l.ForcesHTTPS(rule.Route), compiled: rule.Filters()}}
	for i := range rule.Backends {
		b := &rule.Backends[i]
		ba := backendAction{ref: b.Ref(), weight: b.Weight(), failing: b.Err() != nil, compiled: b.Filters(), external: b.ExternalAddress(), protocol: b.Protocol()}
		if config, err := s.BackendTLS(b); err != nil && !l.Passthrough {
			ba.failing = true
		} else if config != nil && !l.Passthrough {
			ba.overTLSName = config.ServerName
		}
		a.backends = append(a.backends, ba)
	}
	a.listener, a.sections = listenerActionOf(l), s.assumedSections(rule.Route)
	a.readSpec(rule)
	if slices.ContainsFunc(a.filters, replacesPrefix) {
		a.prefix = e.Pattern.Prefix()
	}
	return a
}

func (a *action) readSpec(rule *route.Rule) {
	var backends []api.BackendRef
	switch r := rule.Route.Object.(type) {
	case *api.HTTPRoute:
		if len(r.Spec.Rules) > 0 {
			spec := &r.Spec.Rules[rule.Index]
			a.filters, backends, a.timeouts, a.retry, a.session = spec.Filters, spec.BackendRefs, spec.Timeouts, spec.Retry, spec.SessionPersistence
		}
	case *api.GRPCRoute:
		spec := &r.Spec.Rules[rule.Index]
		a.filters, backends, a.timeouts, a.retry, a.session = spec.Filters, spec.BackendRefs, spec.Timeouts, spec.Retry, spec.SessionPersistence
	}
	if a.session != nil { // so that a new spelling is no change
		a.session = new((&target.SessionScope{Persistence: *a.session}).Effective())
	}
	a.filters = slices.Clip(a.filters)
	for _, b := range backends {
		a.filters = append(a.filters, b.Filters...)
	}
}

func pathModifier(f api.Filter) *filter.PathModifier {
	switch {
	case f.RequestRedirect != nil:
		return f.RequestRedirect.Path
	case f.URLRewrite != nil:
		return f.URLRewrite.Path
	}
	return nil
}

func replacesPrefix(f api.Filter) bool {
	m := pathModifier(f)
	return m != nil && m.Type == filter.ReplacePrefixMatch
}

// hasMirrors reports whether a has a mirror. Then only an outcome can tell what a
// does, since a rule does not say which of its mirrors resolve.
func (a *action) hasMirrors() bool {
	return slices.ContainsFunc(a.filters, func(f api.Filter) bool { return f.RequestMirror != nil })
}
