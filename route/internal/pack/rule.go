package pack

// This file packs each kind of rule. It decides by the loaded rule, and edits its tree.
// A proposed field that is empty says nothing, and is only removed.

import (
	"slices"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/carrier"
)

// maxFilters is the CRDs' limit for a rule.
const maxFilters = 16

func (p *packer) httpRule(n *node, rule *api.HTTPRule) {
	carried := clone(n.Get("matches"))
	width := carrier.WidthFor(rule.Filters, rule.BackendRefs)
	var places []string
	for i, written := range n.List("matches") {
		m := rule.Matches[i]
		places = append(places, m.Method+" "+m.Path.Value)
		remove(written, "cookies", "scheme", "extension")
		if standIn, ok := width.HTTP(m); !ok {
			p.errorf(written, "the match of a guard needs room for a condition on the header Host; match hosts with hostnames, and at most 15 headers")
		} else if carrier.IsProposedHTTP(m) {
			set(written, "headers", fromFields(standIn.Headers))
			set(written, "queryParams", fromFields(standIn.QueryParams))
		}
		removeValues(written)
	}
	identity := []any{rule.Name, places, backendNames(rule.BackendRefs)}

	p.queryFilters(n, identity)
	for _, backend := range n.List("backendRefs") {
		p.queryFilters(backend, identity)
	}
	if slices.ContainsFunc(rule.Matches, carrier.IsProposedHTTP) {
		p.addCarrier(n, "HTTPRuleCarrier", set(mapping(), "matches", carried), identity)
	}
}

func (p *packer) queryFilters(owner *node, identity []any) {
	for _, filter := range owner.List("filters") {
		if modifier := filter.Get("queryParamModifier"); modifier != nil {
			filter.Items = extensionRef(p.carry("QueryCarrier", modifier, identity...)).Items
		}
		remove(filter, "queryParamModifier")
	}
}

func (p *packer) grpcRule(n *node, rule *api.GRPCRule, retry *node) {
	spec := mapping()
	if carrier.NeedsCarrier(rule.Matches) {
		set(spec, "matches", clone(n.Get("matches")))
	}
	width := carrier.WidthFor(rule.Filters, rule.BackendRefs)
	isProposed := rule.Retry != nil || rule.Timeouts != nil
	var methods []string
	for i, written := range n.List("matches") {
		m := rule.Matches[i]
		if m.Method != nil {
			methods = append(methods, m.Method.Service+"/"+m.Method.Method)
		}
		if slices.ContainsFunc(m.Headers, func(f match.Field) bool { return f.Type == match.List }) {
			isProposed = true
			set(written, "headers", fromFields(width.GRPC(m).Headers))
		}
		removeValues(written)
	}
	set(set(spec, "retry", retry), "timeouts", n.Get("timeouts"))
	if remove(n, "retry", "timeouts"); isProposed {
		p.addCarrier(n, "GRPCRuleCarrier", spec, []any{rule.Name, methods, backendNames(rule.BackendRefs)})
	}
}

// removeValues removes the field of a List where it is null, which a CRD still rejects.
func removeValues(match *node) {
	for _, field := range slices.Concat(match.List("headers"), match.List("queryParams")) {
		remove(field, "values")
	}
}

// addCarrier makes a rule's first filter name a new carrier. In that place, no other
// filter acts before an implementation finds that it does not know this one.
func (p *packer) addCarrier(rule *node, kind string, spec *node, identity []any) {
	filters := rule.List("filters")
	switch {
	case slices.ContainsFunc(filters, func(f *node) bool {
		return f.Get("extensionRef").Str("group") == api.GroupRoutekit && f.Get("extensionRef").Str("kind") == kind
	}):
		p.errorf(rule, "it has both proposed fields and a %s; keep one of the two forms", kind)
	case len(filters) >= maxFilters:
		p.errorf(rule.Get("filters"), "the reference to its carrier needs a place among the filters, and the most allowed is %d", maxFilters)
	default:
		set(rule, "filters", list(append([]*node{extensionRef(p.carry(kind, spec, identity...))}, filters...)...))
	}
}

func extensionRef(ref *node) *node {
	return set(set(mapping(), "type", text("ExtensionRef")), "extensionRef", ref)
}

func (p *packer) connRules(rules []api.ConnRule) {
	spec := p.Root.Get("spec")
	written := spec.List("rules")
	if !slices.ContainsFunc(rules, func(r api.ConnRule) bool { return len(r.Matches) > 0 }) {
		for _, rule := range written {
			remove(rule, "matches")
		}
		return
	}
	if carrier.IsNamedBy(p.Object) {
		p.errorf(spec.Get("rules"), "it has both matches and an AddressCarrier; keep one of the two forms")
		return
	}
	var backends []*node
	var stable []api.BackendRef
	stays, hasWeight := carrier.Addresses(rules)
	if stays >= 0 {
		backends, stable = slices.Clone(written[stays].List("backendRefs")), rules[stays].BackendRefs
	}
	ref := p.carry("AddressCarrier", set(mapping(), "rules", spec.Get("rules")), backendNames(stable))
	if !hasWeight {
		set(ref, "weight", fromValue(0))
	}
	set(spec, "rules", list(set(mapping(), "backendRefs", list(append(backends, ref)...))))
}

func backendNames(backends []api.BackendRef) (names []string) {
	for _, b := range backends {
		names = append(names, b.Name)
	}
	return names
}
