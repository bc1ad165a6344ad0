package route

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/routekit/routekit/route/api"
)

// This file keeps what the trees leave out, since that is so often the answer to
// "why does my rule not get this request?". Only Explain reads it.

// An absence is a route that names a listener's parent, yet is missing from the
// listener's tree: as a whole, or with the rules that do not compile.
type absence struct {
	route   *Route
	hosts   []hostPair
	refused *fault  // nil if only rules are missing
	matches matches // of a refused route
}

func (j *job) noteAbsences(state *routeState, spec routeSpec) {
	route := state.route
	dropsRule := slices.ContainsFunc(route.Rules, func(r Rule) bool { return r.extras.badMatch > 0 })
	for _, a := range route.attachments {
		p := j.parents[a.ref.Key(route.Namespace)]
		if p == nil {
			continue
		}
		for _, l := range p.listeners {
			refused, missing := a.refused, a.refused != nil
			if placed := state.placementOn(l.slot); placed != nil {
				refused, missing = placed.displaced, placed.displaced != nil || dropsRule
			}
			if !missing || !slices.Contains(kindsByProtocol[l.spec.Protocol], route.Kind) || slices.Contains(state.absentFrom, l.slot) {
				continue
			}
			absent := &absence{route: route, hosts: intersect(spec.hostnames, ""), refused: refused}
			if refused != nil {
				state.matches.keep()
				absent.matches = state.matches
			}
			l.slot.absences.Set(route.Key, absent)
			state.absentFrom = append(state.absentFrom, l.slot)
			j.republish(l.slot)
		}
	}
}

// absent returns the listener's absences in order of their routes' keys.
func (l *Listener) absent() []*absence {
	return slices.SortedFunc(l.absences.Values(), func(a, b *absence) int { return a.route.Compare(b.route.Key) })
}

// An unservedListener is one that is written down, and takes no traffic.
type unservedListener struct {
	parent api.Object
	index  int
	spec   *api.Listener
	why    *fault
}

func unservedListeners(parents []*parent) (list []unservedListener) {
	for _, p := range parents {
		for i, l := range p.listeners {
			if why := cmp.Or(l.outage(), p.rejected); why != nil {
				list = append(list, unservedListener{p.object, i, l.spec, why})
			}
		}
		if set, ok := p.object.(*api.ListenerSet); ok && len(p.listeners) == 0 {
			for i := range set.Spec.Listeners {
				list = append(list, unservedListener{set, i, &set.Spec.Listeners[i], p.rejected})
			}
		}
	}
	return list
}

func (u unservedListener) String() string {
	source, place := &u.parent.Meta().Source, ""
	if source.File != "" {
		place = fmt.Sprintf(" (%s:%d)", source.File, source.ListenerLine(u.index))
	}
	return fmt.Sprintf("listener %s of %s%s serves nothing: %s", u.spec.Name, u.parent.Key(), place, u.why.message)
}
