package controller

// For the condition Ready, this file counts the endpoints that a route's requests
// depend on: those of its backends, and of its own and its listeners' auth servers,
// but not of its mirrors.

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

// backendsOf also writes to digest what changes whenever the endpoints do.
func (c *Controller) backendsOf(r *route.Route, digest *maphash.Hash) (all counts) {
	for i := range r.Rules {
		rule := &r.Rules[i]
		filters := rule.Filters()
		for j := range rule.Backends {
			if b := &rule.Backends[j]; b.Weight() > 0 {
				filters = append(slices.Clip(filters), b.Filters()...)
				all.add(b.Ref(), func() (int, int) { return c.countBackend(b, digest) })
			}
		}
		c.addAuthServers(&all, filters, digest)
	}
	return all
}

// counts has each backend once.
type counts []route.BackendReadiness

func (all *counts) add(ref target.BackendRef, count func() (ready, total int)) {
	if !slices.ContainsFunc(*all, func(b route.BackendReadiness) bool { return b.Backend == ref }) {
		ready, total := count()
		*all = append(*all, route.BackendReadiness{Backend: ref, Ready: ready, Total: total})
	}
}

// addAuthServers takes the compiled filters of a rule or a listener.
func (c *Controller) addAuthServers(all *counts, filters []filter.Filter, digest *maphash.Hash) {
	for _, f := range filters {
		if auth, ok := f.(*filter.ExternalAuth); ok {
			if port, ok := c.servicePort(auth.BackendRef); ok {
				all.add(auth.BackendRef, func() (int, int) { return c.count(port, digest) })
			}
		}
	}
}

func (c *Controller) countBackend(b *route.Backend, digest *maphash.Hash) (ready, total int) {
	port := b.ServicePort()
	if ready, total = c.count(port, digest); total > 0 {
		return ready, total
	}
	// An external name has an address without any slice, and the caller may supply
	// the endpoints of its own kinds. A Service's are about to reach the store.
	_, reachable := c.config.State.Pick(b, nil, nil)
	if ref := b.Ref(); reachable && (ref.Group != "" || len(c.config.State.Endpoints.Ready(port)) == 0) {
		return 1, 1
	}
	return 0, 0
}

// servicePort finds the port that a reference names, if it has EndpointSlices.
func (c *Controller) servicePort(ref target.BackendRef) (target.ServicePort, bool) {
	o, _ := c.store.get(api.Key{Group: ref.Group, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name})
	if service, ok := o.parsed.(*api.Service); ok && service.Spec.Type != "ExternalName" {
		for _, port := range service.Spec.Ports {
			if port.Port == ref.Port && cmp.Or(port.Protocol, "TCP") == "TCP" {
				return target.ServicePort{Namespace: ref.Namespace, Service: ref.Name, Name: port.Name}, true
			}
		}
	}
	return target.ServicePort{}, false
}

// count leaves out endpoints that are terminating, which will never be ready.
func (c *Controller) count(port target.ServicePort, digest *maphash.Hash) (ready, total int) {
	// An endpoint is in two slices while it moves between them. A pod with two
	// addresses is in a slice of each family, so only the larger family counts.
	families := map[string]map[string]bool{}
	for _, slice := range c.store.slicesOf(objectName{port.Namespace, port.Service}) {
		if !slices.ContainsFunc(slice.Ports, func(p target.EndpointPort) bool {
			return p.Name == port.Name && cmp.Or(p.Protocol, "TCP") == cmp.Or(port.Protocol, "TCP") && p.Port > 0
		}) {
			continue
		}
		maphash.WriteComparable(digest, slice.Metadata.ResourceVersion)
		if families[slice.AddressType] == nil {
			families[slice.AddressType] = map[string]bool{}
		}
		family := families[slice.AddressType]
		for _, e := range slice.Endpoints {
			if isReady := e.Conditions.Ready == nil || *e.Conditions.Ready; len(e.Addresses) > 0 && (isReady || !e.Conditions.Terminating) {
				family[e.Addresses[0]] = family[e.Addresses[0]] || isReady
			}
		}
	}
	for _, family := range families {
		n := 0
		for _, isReady := range family {
			if isReady {
				n++
			}
		}
		if len(family) > total || len(family) == total && n < ready {
			ready, total = n, len(family)
		}
	}
	return ready, total
}
