package analyze

import (
	"slices"
	"sort"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze/internal/value"
)

// A region is the hosts of a channel that one listener takes before and one
// after; either may be nil.
//
// Traffic changes where a pair of entries wins it, one on each side, that do
// different things. Most entries are steady: both sides have them, in the same
// order among themselves. Two steady winners can only be each other's twins,
// so just the other entries need pairing with all that they overlap.
type region struct {
	*differ
	channel
	hostname  string
	regions   *match.Hosts[string] // all those of the port
	listeners [2]*route.Listener
	rankings  [2]*ranking

	twins  map[*entry]*entry // of the same signature, on the other side
	steady map[*entry]bool
	tried  map[pair]bool
}

// A pair is the winners before and after. One may be nil, for no match.
type pair [2]*entry

func pairOf(side int, e, other *entry) (p pair) {
	p[side], p[1-side] = e, other
	return p
}

func (d *differ) newRegion(ch channel, hostname string, regions *match.Hosts[string]) *region {
	r := &region{differ: d, channel: ch, hostname: hostname, regions: regions, tried: map[pair]bool{}}
	for i, s := range d.sites {
		r.listeners[i] = s.listener(ch.protocol, ch.port, d.names.example(hostname))
		r.rankings[i] = s.rankings[r.listeners[i]]
	}
	return r
}

func (r *region) compare() {
	r.compareListenerTLS()
	live := r.align()
	for _, e := range live[0] {
		if twin := r.twins[e]; twin != nil {
			r.comparePair(pair{e, twin})
		}
	}
	var moved [2][]*entry
	for side := range live {
		moved[side] = slices.DeleteFunc(slices.Clone(live[side]), func(e *entry) bool { return r.steady[e] })
		moved[side] = slices.DeleteFunc(moved[side], func(e *entry) bool { return !r.compareBarest(side, e) })
	}
	// Every entry may overlap every other, so from here on work is rationed.
	deadline := r.finder.Work + 20*maxSearchWork + 10*(len(live[0])+len(live[1]))
	for side := range moved {
		if len(moved[side]) == 0 {
			continue
		}
		others := newOverlapIndex(live[1-side])
		for _, e := range moved[side] {
			if !r.compareOverlaps(side, e, others, deadline) {
				r.giveUp(side, e, "it overlaps too many other rules to be compared with each")
			}
		}
	}
}

// align finds twins and steady entries. It returns each side's entries, less
// copies and those for other hosts.
func (r *region) align() (live [2][]*entry) {
	size := len(r.rankings[0].entries) + len(r.rankings[1].entries)
	r.twins, r.steady = make(map[*entry]*entry, size), make(map[*entry]bool, size)
	bySignature := make(map[signature]pair, size/2)
	var kept []*entry // old entries, in the order of their twins
	for side, ranking := range r.rankings {
		for _, e := range ranking.entries {
			if _, ok := match.IntersectHosts(e.Host, r.hostname); !ok {
				continue
			}
			signature := e.signature()
			p := bySignature[signature]
			if p[side] != nil {
				continue
			}
			p[side], live[side] = e, append(live[side], e)
			if bySignature[signature] = p; p[1-side] != nil {
				r.twins[p[0]], r.twins[p[1]], kept = p[1], p[0], append(kept, p[0])
			}
		}
	}
	for _, e := range longestInOrder(kept) {
		r.steady[e], r.steady[r.twins[e]] = true, true
	}
	return live
}

// longestInOrder returns as many of the entries as have rising ranks, backwards.
func longestInOrder(entries []*entry) (run []*entry) {
	ends := []int{-1} // by length, the lowest last entry of a run
	previous := make([]int, len(entries))
	for i, e := range entries {
		n := sort.Search(len(ends)-1, func(k int) bool { return entries[ends[k+1]].rank > e.rank })
		if previous[i] = ends[n]; n+1 == len(ends) {
			ends = append(ends, i)
		}
		ends[n+1] = i
	}
	for i := ends[len(ends)-1]; i >= 0; i = previous[i] {
		run = append(run, entries[i])
	}
	return run
}

// compareBarest pairs e with whatever takes its barest traffic on the other
// side. It reports false if e has no traffic in the region.
func (r *region) compareBarest(side int, e *entry) bool {
	s := r.searchFor(pairOf(side, e, nil))
	if s == nil {
		return false
	}
	s.goals = s.goals[side : side+1]
	p, verdict := s.run()
	if verdict == value.Found {
		r.comparePair(pairOf(side, e, r.rankings[1-side].winner(s.host, p)))
	}
	return verdict != value.None
}

// visitsPerWork is how much cheaper a step through the index is than one of a search.
const visitsPerWork = 32

// compareOverlaps reports whether it got through all of e's pairs in time.
func (r *region) compareOverlaps(side int, e *entry, others *overlapIndex, deadline int) bool {
	if r.twins[e] == nil {
		r.comparePair(pairOf(side, e, nil))
	}
	late := func() bool { return r.finder.Work+others.visits/visitsPerWork > deadline }
	if late() {
		return false
	}
	for other := range others.overlapping(e) {
		if r.finder.Work++; late() {
			return false
		}
		if !r.outranks(other, e) && !r.outranks(e, other) {
			r.comparePair(pairOf(side, e, other))
		}
	}
	return true
}

// outranks reports whether a's twin beats b, so that b loses wherever a matches.
func (r *region) outranks(a, b *entry) bool {
	twin := r.twins[a]
	return twin != nil && twin.rank < b.rank
}

// searchFor returns nil if the pair has no host in the region.
func (r *region) searchFor(p pair) *search {
	s := &search{solver: r.solver, protocol: r.protocol, hostname: r.hostname, goals: make([]goal, 0, len(p))}
	for side, e := range p {
		s.goals = append(s.goals, goal{r.rankings[side], e})
		if e == nil {
			continue
		}
		var ok bool
		if s.hostname, ok = match.IntersectHosts(s.hostname, e.Host); !ok {
			return nil
		}
		if e.Value.Route.Kind == "GRPCRoute" {
			s.wishes = point{{method, "POST"}, {header("Content-Type"), "application/grpc"}, {path, "/any.Service/Method"}}
		}
	}
	if hasHosts(r.protocol) {
		s.host = r.names.example(s.hostname)
		if hostname, _ := r.regions.Match(s.host); hostname != r.hostname {
			return nil
		}
	}
	return s
}
