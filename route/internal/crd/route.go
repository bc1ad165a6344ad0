package crd

import (
	"slices"

	"github.com/routekit/routekit/route/internal/schema"
)

// routeSpec holds the fields that every kind of route has.
var routeSpec = object(fields{
	"parentRefs":         list(gatewayRef.With(fields{"sectionName": subdomain, "port": port}), 0, 32).Where(parentsDiffer),
	"useDefaultGateways": scope,
})

var (
	weight      = number(0, 1_000_000).Default("1")
	backendRef  = serviceRef.With(fields{"weight": weight})
	namesDiffer = unique("name")
)

// ruleNamesDiffer allows for the standard channel of v1.6 not checking this.
func ruleNamesDiffer(r *report, rules *node) {
	if r.Channel >= experimental || r.Release >= v17 {
		namesDiffer(r, rules)
	}
}

// parentsDiffer allows for the standard channel not telling parts by their port.
func parentsDiffer(r *report, refs *node) {
	if r.Channel < experimental {
		targetsDiffer(r, refs)
	} else {
		refsDiffer(r, refs, "a different sectionName, or each a different port, or each both", "sectionName", "port")
	}
}

// refsDiffer checks that references to one object name different parts of it,
// and all by the same fields.
func refsDiffer(r *report, refs *node, advice string, parts ...string) {
	for i, ref := range refs.Items {
		for j, earlier := range refs.Items[:i] {
			if !ref.Has("name") || !agree(ref, earlier, "group", "kind", "namespace", "name") {
				continue
			}
			lopsided := slices.ContainsFunc(parts, func(part string) bool { return ref.Has(part) != earlier.Has(part) })
			if lopsided || agree(ref, earlier, parts...) {
				r.Errorf(ref, "names the same object as %s[%d]; remove one, or give each %s", refs.Key, j, advice)
				break
			}
		}
	}
}

func agree(a, b *node, fields ...string) bool {
	return !slices.ContainsFunc(fields, func(field string) bool {
		return schema.Canonical(a.Get(field)) != schema.Canonical(b.Get(field))
	})
}

func fewMatches(r *report, rules *node) {
	total := 0
	for _, rule := range rules.Items {
		total += len(rule.List("matches"))
	}
	if total > 128 {
		r.Errorf(rules, "has %d matches in all, but the most allowed is 128; split the route", total)
	}
}

var connRule = object(fields{"name": subdomain, "backendRefs": list(backendRef, 1, 16).Required()})

var addresses = list(object(fields{
	"type":  enum("IPAddress", "NamedAddress").Default("IPAddress"),
	"value": text(1, 253).Where(rendered).Required(),
}), 0, unlimited)

var addressMatches = list(object(fields{"sourceAddresses": addresses, "destinationAddresses": addresses}), 0, 64)

var addressRules = list(connRule.With(fields{"matches": addressMatches.Since(proposed)}), 1, 16).Where(ruleNamesDiffer).Required()

// The specs of TCPRoute and UDPRoute.
var (
	connRouteSpec         = routeSpec.With(fields{"rules": addressRules.Where(oneRuleOrMatches)})
	connRouteSpecV1alpha2 = routeSpec.With(fields{"rules": addressRules})
)

func oneRuleOrMatches(r *report, rules *node) {
	usesMatches := slices.ContainsFunc(rules.Items, func(rule *node) bool { return len(rule.List("matches")) > 0 })
	if len(rules.Items) > 1 && (r.Channel < proposed || !usesMatches) {
		r.Errorf(rules, "has %d items, but the most allowed is 1 without the proposed matches", len(rules.Items))
	}
}

var tlsRouteSpec = routeSpec.With(fields{
	"hostnames": list(hostname.Where(format(func(s string) bool { return !isIP(s) }, "a server name: TLS sends no IP addresses")), 1, 1024).Required(),
	"rules":     list(connRule, 1, 1).Required(),
})

var tlsRouteSpecV1alpha2 = routeSpec.With(fields{
	"hostnames": list(hostname, 0, 1024),
	"rules":     list(connRule, 1, 16).Where(ruleNamesDiffer).Required(),
})
