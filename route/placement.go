package route

import "slices"

// A routeState is what the Compiler needs to take a route out again.
type routeState struct {
	route      *Route
	matches    matches
	placements []*placement
	absentFrom []*slot
	uses       []backendUse
}

// A placement is a route on one listener.
type placement struct {
	route *Route
	slot  *slot
	hosts []hostPair
	// unknownSection is the part of an assumed Gateway that the route asked for.
	unknownSection string
	// holdsHosts is false for a route that is neither accepted nor takes traffic.
	holdsHosts bool
	// displaced is set when an older route of another kind holds one of the hosts.
	displaced *fault
	// position is its place among the listener's claims.
	position int
}

func (r *routeState) placementOn(s *slot) *placement {
	if i := slices.IndexFunc(r.placements, func(p *placement) bool { return p.slot == s }); i >= 0 {
		return r.placements[i]
	}
	return nil
}

// place puts a route on a listener, once however many references lead there.
// Its request matches follow in addRequests, when all its listeners are known.
func (j *job) place(state *routeState, at placement) (displaced *fault) {
	if p := state.placementOn(at.slot); p != nil {
		return p.displaced
	}
	p := new(at)
	p.route, p.holdsHosts = state.route, state.route.hasValid || len(state.matches.requests) > 0
	state.placements = append(state.placements, p)
	j.claim(p)
	if p.displaced == nil {
		state.matches.eachConn(p.hosts, p.slot.conns.Add)
		j.count(p, +1)
	}
	return p.displaced
}

// detach undoes all that compiling a route did to listeners and policies.
func (j *job) detach(state *routeState) {
	state.deleteRequests()
	for _, p := range state.placements {
		j.release(p)
		if p.displaced == nil {
			state.matches.eachConn(p.hosts, p.slot.conns.Delete)
			j.count(p, -1)
		}
	}
	for _, s := range state.absentFrom {
		s.absences.Delete(j.key)
		j.republish(s)
	}
	j.countUses(state.uses, -1)
}

func (j *job) count(p *placement, delta int) {
	if p.route.hasValid {
		p.slot.attached += delta
	}
	j.republish(p.slot)
}

func (j *job) republish(s *slot) {
	s.changed = true
	j.schedule(publishStage, s.parent)
}
