package route

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
)

// A routeState is what the Compiler needs to take a route out again.
type routeState struct {
	route      *Route
	matches    matches
	placements []*placement
	uses       []backendUse
}

// A placement is a route on one listener.
type placement struct {
	route *Route
	slot  *slot
	hosts []hostPair
	// displaced is set when an older route of another kind holds one of the hosts.
	displaced *fault
	serves    bool // the route has a match
}

// A hostPair is one of a route's hostnames, which ranks its matches, and what is
// left of it on a listener.
type hostPair struct {
	own, effective string
}

// anyHost stands in for a route without hostnames.
var anyHost = []string{""}

func intersect(routeHosts []string, listenerHost string) (pairs []hostPair) {
	for _, own := range orDefault(routeHosts, anyHost) {
		own = strings.ToLower(own)
		effective, ok := match.IntersectHosts(own, listenerHost)
		if pair := (hostPair{own, effective}); ok && !slices.Contains(pairs, pair) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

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
	j.useBackends(state)
	route.assumed = j.notes.assumed
	j.draft.routes.Set(j.key, route)
	if j.graph != nil {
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
		if !slices.ContainsFunc(spec.ParentRefs, func(ref api.ParentRef) bool { return ref.Key(j.key.Namespace) == key }) {
			j.read(fact{key, admission})
			list = append(list, attachment{ref: &api.ParentRef{Namespace: key.Namespace, Name: key.Name}})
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
	if p.assumed {
		ref = assumedRef(ref, j.key.Kind, spec)
	}

	var selected, allowed bool
	var displaced *fault
	for _, l := range p.listeners {
		if ref.SectionName != "" && ref.SectionName != l.spec.Name || ref.Port != 0 && ref.Port != l.spec.Port {
			continue
		}
		selected = true
		from := l.spec.AllowedRoutes.Namespaces
		if !slices.Contains(l.kinds, j.key.Kind) || !j.allows(cmp.Or(from.From, "Same"), from.Selector, key.Namespace, j.key.Namespace) {
			continue
		}
		allowed = true
		hosts := intersect(spec.hostnames, l.hostname())
		if len(hosts) == 0 {
			continue
		}
		if f := j.place(state, l.slot, hosts); f != nil {
			displaced = cmp.Or(displaced, f)
		} else {
			a.hostnames = append(a.hostnames, l.hostname())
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
		return faultf("NoMatchingParent", "%s is not attached to a Gateway", key)
	}
	return faultf("NoMatchingParent", "%s has no listener%s", key, describeSection(ref))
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

// place puts a route on a listener, once however many references lead there.
func (j *job) place(state *routeState, s *slot, hosts []hostPair) (displaced *fault) {
	for _, p := range state.placements {
		if p.slot == s {
			return p.displaced
		}
	}
	p := &placement{route: state.route, slot: s, hosts: hosts}
	state.placements = append(state.placements, p)
	j.claim(p, state.matches)
	if p.displaced == nil {
		state.matches.addTo(s, hosts)
		j.count(p, +1)
	}
	return p.displaced
}

func (j *job) detach(state *routeState) {
	for _, p := range state.placements {
		j.release(p)
		if p.displaced == nil {
			state.matches.deleteFrom(p.slot, p.hosts)
			j.count(p, -1)
		}
	}
	j.countUses(state.uses, -1)
}

func (j *job) count(p *placement, delta int) {
	if p.route.hasValid {
		p.slot.attached += delta
	}
	p.slot.changed = true
	j.schedule(publishStage, p.slot.parent)
}
