package target

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/routekit/routekit/match"
)

// A DNSObject is a route, a Gateway or a ListenerSet, as far as DNS reads it.
type DNSObject struct {
	Kind, Namespace, Name string
	Annotations           map[string]string
}

// String returns "Kind/namespace/name".
func (o DNSObject) String() string { return o.Kind + "/" + o.Namespace + "/" + o.Name }

// A DNSRoute is a route of any kind, with the parents that accept it.
type DNSRoute struct {
	DNSObject
	Created   time.Time // a route without one is newer than any with one
	Hostnames []string  // from its spec
	Parents   []DNSParent
}

// A DNSParent is a Gateway that accepts a route.
type DNSParent struct {
	Gateway     DNSObject
	ListenerSet DNSObject // zero unless the route attaches through one
	Addresses   []string  // the Gateway's IP addresses and hostnames
	Listeners   []string  // the hostname of each accepting listener; "" for one without
}

// A DNSOverride is what an operator imposes on every route.
type DNSOverride struct {
	Strategy DNSStrategy // replaces each route's strategy
	Targets  []string    // replace all targets, as during a migration
}

// A DNSWarning reports an annotation or an address that had no effect.
type DNSWarning struct {
	Object  DNSObject
	Message string
}

// DNSRecords returns the records that routes ask for through the annotations
// of external-dns, sorted by name, type and set identifier. The order of
// routes does not matter.
//
// A bad annotation is skipped with a warning. Only a bad override is an error.
func DNSRecords(routes []DNSRoute, override DNSOverride) ([]DNSRecord, []DNSWarning, error) {
	if s := override.Strategy; s != "" && !s.known() {
		return nil, nil, fmt.Errorf("unknown DNS target strategy %q: use %s", s, strategyNames)
	}
	z := zone{
		strategy: override.Strategy,
		owners:   map[string]DNSObject{},
		records:  map[recordKey]*draft{},
		warned:   map[[2]string]bool{},
	}
	for _, item := range override.Targets {
		t, err := parseTarget(item)
		if err != nil {
			return nil, nil, fmt.Errorf("forced DNS target %w", err)
		}
		z.forced = append(z.forced, t)
	}
	for _, r := range slices.SortedFunc(slices.Values(routes), olderFirst) {
		z.addRoute(r)
	}
	records := z.finish()
	return records, z.warnings, nil
}

func olderFirst(a, b DNSRoute) int {
	if a.Created.IsZero() != b.Created.IsZero() {
		return b.Created.Compare(a.Created) // the zero time goes last
	}
	return cmp.Or(
		a.Created.Compare(b.Created),
		strings.Compare(a.Namespace+"/"+a.Name, b.Namespace+"/"+b.Name),
		strings.Compare(a.Kind, b.Kind),
	)
}

// A zone collects records from routes, which it is given oldest first.
type zone struct {
	strategy DNSStrategy
	forced   []string
	owners   map[string]DNSObject // by name: the oldest route that has it
	records  map[recordKey]*draft
	warnings []DNSWarning
	warned   map[[2]string]bool
}

// warn records a warning once, however many routes share its cause.
func (z *zone) warn(o DNSObject, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if id := [2]string{o.String(), message}; !z.warned[id] {
		z.warned[id] = true
		z.warnings = append(z.warnings, DNSWarning{o, message})
	}
}

func (z *zone) addRoute(r DNSRoute) {
	if r.foreign() {
		return
	}
	for _, p := range r.Parents {
		if p.Gateway.foreign() || p.ListenerSet.foreign() {
			continue
		}
		settings := z.settings(r.DNSObject, p.ListenerSet, p.Gateway)
		for _, name := range servedNames(z.hostnames(r), p.Listeners) {
			if _, ok := z.owners[name]; !ok {
				z.owners[name] = r.DNSObject
			}
			targets, reason := z.pick(name, r, p)
			for _, t := range targets {
				z.add(name, t, r.DNSObject, settings, reason)
			}
		}
	}
}

// servedNames narrows a route's hostnames to those of its listeners.
func servedNames(hostnames, listeners []string) []string {
	var names []string
	for _, l := range listeners {
		for _, h := range hostnames {
			if name, ok := match.IntersectHosts(h, l); ok && name != "" {
				names = append(names, name)
			}
		}
	}
	return union(names)
}

// pick returns the targets that r gives name through p.
func (z *zone) pick(name string, r DNSRoute, p DNSParent) ([]string, DNSReason) {
	reason := DNSReason{Route: r.String(), Parent: p.Gateway.String()}
	if p.ListenerSet.Name != "" {
		reason.Parent = p.ListenerSet.String()
	}
	if len(z.forced) > 0 {
		reason.Source = FromOperator
		return z.forced, reason
	}
	reason.Strategy = z.strategy
	if reason.Strategy == "" {
		reason.Strategy = z.routeStrategy(r.DNSObject)
	}

	route := z.tenantTargets(name, r.DNSObject)
	gateway := z.targets(name, p.ListenerSet)
	if p.ListenerSet.Namespace != p.Gateway.Namespace && r.Namespace != z.owners[name].Namespace {
		// Or a tenant could take a name by moving its target to a ListenerSet.
		gateway = z.tenantTargets(name, p.ListenerSet)
	}
	if len(gateway) == 0 {
		gateway = z.targets(name, p.Gateway)
	}
	addresses := z.parseTargets(name, p.Gateway, "address", p.Addresses)

	var targets []string
	targets, reason.Source = reason.Strategy.Pick(route, gateway, addresses)
	if len(targets) == 0 && len(p.Addresses) == 0 {
		z.warn(p.Gateway, "it has no address, so names without a target get no record through it")
	}
	return targets, reason
}

// tenantTargets returns o's targets, provided that its namespace owns name.
func (z *zone) tenantTargets(name string, o DNSObject) []string {
	targets := z.targets(name, o)
	if owner := z.owners[name]; len(targets) > 0 && owner.Namespace != o.Namespace {
		z.warn(o, "its target is ignored for %s: namespace %s owns that name through the older %s", name, owner.Namespace, owner)
		return nil
	}
	return targets
}
