package carrier

// This file puts carried fields back into a route. A reference whose carrier is missing
// or does not fit stays where it is, and then fails like any that does not resolve.

import (
	"slices"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
)

// IsNamedBy reports whether object is a route that refers to a carrier.
func IsNamedBy(object api.Object) bool {
	switch r := object.(type) {
	case *api.HTTPRoute:
		for i := range r.Spec.Rules {
			rule := &r.Spec.Rules[i]
			if slices.ContainsFunc(rule.Filters, isReference) || slices.ContainsFunc(rule.BackendRefs, hasReference) {
				return true
			}
		}
	case *api.GRPCRoute:
		return slices.ContainsFunc(r.Spec.Rules, func(rule api.GRPCRule) bool { return slices.ContainsFunc(rule.Filters, isReference) })
	case *api.TCPRoute:
		return slices.ContainsFunc(r.Spec.Rules, endsInReference)
	case *api.UDPRoute:
		return slices.ContainsFunc(r.Spec.Rules, endsInReference)
	}
	return false
}

func isReference(f api.Filter) bool {
	return f.ExtensionRef != nil && f.ExtensionRef.Group == api.GroupRoutekit && f == api.Filter{Type: "ExtensionRef", ExtensionRef: f.ExtensionRef}
}

func hasReference(b api.BackendRef) bool { return slices.ContainsFunc(b.Filters, isReference) }

func endsInReference(rule api.ConnRule) bool {
	return len(rule.BackendRefs) > 0 && rule.BackendRefs[len(rule.BackendRefs)-1].Group == api.GroupRoutekit
}

// Unpack returns a route as it was before it was packed, as far as its carriers fit.
// It changes neither the route nor what get returns. It calls exposed for each rule that
// guards and has narrow stand-ins, as when a filter was added after packing.
func Unpack(route api.Object, get func(api.Key) api.Object, exposed func(rule int)) api.Object {
	u := unpacker{route.Meta().Namespace, get}
	switch packed := route.(type) {
	case *api.HTTPRoute:
		r := *packed
		r.Spec.Rules = slices.Clone(r.Spec.Rules)
		for i := range r.Spec.Rules {
			if u.httpRule(&r.Spec.Rules[i]) {
				exposed(i)
			}
		}
		return &r
	case *api.GRPCRoute:
		r := *packed
		r.Spec.Rules = slices.Clone(r.Spec.Rules)
		for i := range r.Spec.Rules {
			if u.grpcRule(&r.Spec.Rules[i]) {
				exposed(i)
			}
		}
		return &r
	case *api.TCPRoute:
		r := *packed
		u.connRules(&r.Spec, &r.Metadata.Source)
		return &r
	case *api.UDPRoute:
		r := *packed
		u.connRules(&r.Spec, &r.Metadata.Source)
		return &r
	}
	return route
}

// An unpacker finds the carriers of one route. They are in its namespace, so whoever can
// write one can write the route, and the references in it count as the route's.
type unpacker struct {
	namespace string
	get       func(api.Key) api.Object
}

func (u unpacker) find(kind, name string) api.Object {
	return u.get(api.Key{Group: api.GroupRoutekit, Kind: kind, Namespace: u.namespace, Name: name})
}

// named returns the carrier that a filter names, or nil.
func (u unpacker) named(f api.Filter) api.Object {
	if !isReference(f) {
		return nil
	}
	return u.find(f.ExtensionRef.Kind, f.ExtensionRef.Name)
}

// first returns the first carrier of type C that filters name, and the other filters.
func first[C api.Object](u unpacker, filters []api.Filter) (found C, others []api.Filter) {
	for i, f := range filters {
		if c, ok := u.named(f).(C); ok {
			return c, slices.Concat(filters[:i], filters[i+1:])
		}
	}
	return found, nil
}

func (u unpacker) httpRule(rule *api.HTTPRule) (isExposed bool) {
	if c, others := first[*api.HTTPRuleCarrier](u, rule.Filters); c != nil {
		fits := func(w Width) bool {
			return len(rule.Matches) > 0 && slices.EqualFunc(rule.Matches, c.Spec.Matches, func(written, carried match.HTTP) bool {
				standIn, ok := w.HTTP(carried)
				return ok && sameHTTP(written, standIn)
			})
		}
		if isWide := fits(Wide); isWide || fits(Narrow) {
			rule.Matches, rule.Filters = c.Spec.Matches, others
			isExposed = !isWide && WidthFor(rule.Filters, rule.BackendRefs) == Wide
		}
	}
	rule.Filters, rule.BackendRefs = u.queryFilters(rule.Filters), slices.Clone(rule.BackendRefs)
	for i := range rule.BackendRefs {
		rule.BackendRefs[i].Filters = u.queryFilters(rule.BackendRefs[i].Filters)
	}
	return isExposed
}

func (u unpacker) queryFilters(filters []api.Filter) []api.Filter {
	filters = slices.Clone(filters)
	for i, f := range filters {
		if c, ok := u.named(f).(*api.QueryCarrier); ok {
			filters[i] = api.Filter{Type: "QueryParamModifier", QueryParamModifier: &c.Spec}
		}
	}
	return filters
}

func (u unpacker) grpcRule(rule *api.GRPCRule) (isExposed bool) {
	c, others := first[*api.GRPCRuleCarrier](u, rule.Filters)
	if c == nil || rule.Retry != nil || rule.Timeouts != nil {
		return false
	}
	fits := func(w Width) bool {
		if len(c.Spec.Matches) == 0 {
			return !NeedsCarrier(rule.Matches)
		}
		return slices.EqualFunc(rule.Matches, c.Spec.Matches, func(written, carried match.GRPC) bool { return sameGRPC(written, w.GRPC(carried)) })
	}
	isWide := fits(Wide)
	if !isWide && !fits(Narrow) {
		return false
	}
	if len(c.Spec.Matches) > 0 {
		rule.Matches = c.Spec.Matches
	}
	rule.Filters, rule.Retry, rule.Timeouts = others, c.Spec.Retry, c.Spec.Timeouts
	return !isWide && WidthFor(rule.Filters, rule.BackendRefs) == Wide
}

func (u unpacker) connRules(spec *api.ConnRouteSpec, source *api.Source) {
	if len(spec.Rules) != 1 || len(spec.Rules[0].Matches) > 0 || !endsInReference(spec.Rules[0]) {
		return
	}
	backends := spec.Rules[0].BackendRefs
	ref, others := backends[len(backends)-1], backends[:len(backends)-1]
	c, ok := u.find(ref.Kind, ref.Name).(*api.AddressCarrier)
	if !ok || len(c.Spec.Rules) == 0 || ref.Namespace != "" && ref.Namespace != u.namespace {
		return
	}
	// Backends that stay in the route must be those of the carrier's rule without matches,
	// or an edit to either would be lost in silence.
	stays := slices.IndexFunc(c.Spec.Rules, func(r api.ConnRule) bool { return len(r.Matches) == 0 })
	if len(others) > 0 && (stays < 0 || !slices.EqualFunc(others, c.Spec.Rules[stays].BackendRefs, sameBackend)) {
		return
	}
	spec.Rules, source.Rules, source.Matches, source.RuleFiles = c.Spec.Rules, nil, nil, nil
	if from := c.Metadata.Source; from.File == source.File && from.RuleFiles == nil {
		source.Rules, source.Matches = from.Rules, from.Matches
	}
}

// Place says where a carrier of a kind fits, for a message about one that does not.
func Place(kind string) string {
	switch kind {
	case "QueryCarrier":
		return "among the filters of an HTTPRoute"
	case "AddressCarrier":
		return "as the last backend of the only rule of a TCPRoute or UDPRoute in its namespace, after none but the backends of its own rule without matches"
	}
	return "once among the filters of a rule of its kind whose matches stand in for its own"
}
