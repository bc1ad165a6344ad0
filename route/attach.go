package route

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/routekit/routekit/route/api"
)

// compileRoute replaces a route of any kind in the table and on its listeners.
func (j *job) compileRoute() {
	if old := j.routes[j.key]; old != nil {
		j.detach(old)
		delete(j.routes, j.key)
		j.draft.routes.Delete(j.key)
	}
	j.revise(j.key)
	object := j.object(j.key)
	spec, ok := specOf(object)
	if !ok {
		return
	}
	route := &Route{Key: j.key, Object: object, origin: originOf(object), attachments: j.parentsOf(spec.common)}
	if len(route.attachments) == 0 {
		if j.options.controller != "" {
			return
		}
		j.warn(object, "the route has no parent, so no Gateway serves it: name one in parentRefs")
	}
	route.forceTLS = j.forceTLS(object)

	state := &routeState{route: route, matches: j.compileRules(route, spec)}
	for i := range route.attachments {
		a := &route.attachments[i]
		a.refused = j.attach(state, a, spec)
	}
	state.addRequests()
	j.noteAbsences(state, spec)
	j.useBackends(state)
	route.assumed = j.notes.assumed
	j.draft.routes.Set(j.key, route)
	if j.graph != nil {
		state.matches.keep()
		j.routes[j.key] = state
	}
}

// parentsOf lists the parents that we answer for: those that the route names,
// then the default Gateways.
func (j *job) parentsOf(spec *api.CommonRouteSpec) (list []attachment) {
	for i := range spec.ParentRefs {
		ref := &spec.ParentRefs[i]
		key := ref.Key(j.key.Namespace)
		j.read(fact{key, admission})
		if j.parents[key] != nil || j.options.controller == "" {
			list = append(list, attachment{ref: ref})
		}
	}
	if spec.UseDefaultGateways != "All" {
		return list
	}
	j.read(fact{aspect: defaults})
	for _, key := range slices.SortedFunc(maps.Keys(j.defaults), api.Key.Compare) {
		namesWhole := func(ref api.ParentRef) bool {
			return ref.Key(j.key.Namespace) == key && ref.SectionName == "" && ref.Port == 0
		}
		// No reference leads from a namespace to a Gateway that was built without one.
		if ref := (api.ParentRef{Namespace: key.Namespace, Name: key.Name}); namesWhole(ref) && !slices.ContainsFunc(spec.ParentRefs, namesWhole) {
			j.read(fact{key, admission})
			list = append(list, attachment{ref: &ref})
		}
	}
	return list
}

// attach places a route on each listener of a parent that takes it. If none
// does, it returns the fault of the listener that came closest.
func (j *job) attach(state *routeState, a *attachment, spec routeSpec) *fault {
	ref, key := *a.ref, a.ref.Key(j.key.Namespace)
	p := j.parents[key]
	if p == nil {
		return missingParent(key)
	}
	a.gateway = new(p.gateway)
	var unknownSection string
	if p.assumed {
		ref, unknownSection = assumedRef(ref, j.key.Kind, spec)
	}

	var selected, allowed bool
	var displaced *fault
	var hostname string  // of the last listener that allowed the route
	var hosts []hostPair // the route's on it; the next listener often has the same
	for _, l := range p.listeners {
		if !l.selectedBy(ref) {
			continue
		}
		selected = true
		if !j.admitsRoute(p, l) {
			continue
		}
		if next := l.hostname(); !allowed || next != hostname {
			hostname, hosts = next, intersect(spec.hostnames, next)
		}
		allowed = true
		if len(hosts) == 0 {
			continue
		}
		if f := j.place(state, placement{slot: l.slot, hosts: hosts, unknownSection: unknownSection}); f != nil {
			displaced = cmp.Or(displaced, f)
		} else if !slices.Contains(a.hostnames, hostname) {
			a.hostnames = append(a.hostnames, hostname)
		}
	}

	switch {
	case len(a.hostnames) > 0:
		return nil
	case displaced != nil:
		return displaced
	case allowed:
		return faultf("NoMatchingListenerHostname", "no listener of %s%s has a hostname in common with the route", key, describeSection(ref))
	case selected:
		return faultf("NotAllowedByListeners", "no listener of %s%s allows %ss from namespace %s", key, describeSection(ref), j.key.Kind, j.key.Namespace)
	case len(p.listeners) == 0:
		return faultf("NoMatchingParent", "%s is not accepted", key)
	}
	return faultf("NoMatchingParent", "%s has no listener%s", key, describeSection(ref))
}

func (l *listenerState) selectedBy(ref api.ParentRef) bool {
	return (ref.SectionName == "" || ref.SectionName == l.spec.Name) && (ref.Port == 0 || ref.Port == l.spec.Port)
}

// admitsRoute reports whether a listener allows the route's kind and namespace.
func (j *job) admitsRoute(p *parent, l *listenerState) bool {
	allowed := l.spec.AllowedRoutes.Namespaces
	return slices.Contains(l.kinds, j.key.Kind) && j.allows(cmp.Or(allowed.From, "Same"), allowed.Selector, p.key.Namespace, j.key.Namespace)
}

func missingParent(key api.Key) *fault {
	switch {
	case isCore(key, "Service"):
		return faultf("NoMatchingParent", "%s is a mesh parent, and mesh routing is not supported", key)
	case key.Group != api.GroupGateway || key.Kind != "Gateway" && key.Kind != "ListenerSet":
		return faultf("NoMatchingParent", "parent %s has the kind %s, which is not supported", key.Name, kindName(key))
	}
	return faultf("NoMatchingParent", "%s does not exist", key)
}

func describeSection(ref api.ParentRef) (text string) {
	if ref.SectionName != "" {
		text += " named " + ref.SectionName
	}
	if ref.Port != 0 {
		text += " on port " + strconv.Itoa(ref.Port)
	}
	return text
}
