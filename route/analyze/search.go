package analyze

import (
	"slices"

	"github.com/routekit/routekit/route/analyze/internal/value"
)

// maxSearchWork bounds one search, whose branches can be exponentially many.
const maxSearchWork = 10_000

// A goal asks that one entry of a ranking wins or, if that is nil, that none does.
type goal struct {
	on     *ranking
	winner *entry
}

// A solver holds what all the searches of one analysis share.
type solver struct {
	finder  value.Finder
	domains map[part]*value.Domain
	givens  map[string][]demand // what holds for every request, by protocol
}

func newSolver() *solver {
	given := func(s, other string) []demand {
		return []demand{
			{condition{scheme, value.OneOf(s)}, true},
			{condition{path, value.PathPrefix("/")}, true},
			// The gateway sets it to the scheme, unless a trusted proxy reports the other.
			{condition{protoHeader, value.OneOf(s, other)}, true},
		}
	}
	return &solver{domains: newDomains(), givens: map[string][]demand{"HTTP": given("http", "https"), "HTTPS": given("https", "http")}}
}

// A search looks for a point that reaches all its goals.
type search struct {
	*solver
	protocol string
	hostname string // the hosts in question: an exact name, a wildcard or ""
	host     string // one of them that no narrower hostname matches
	goals    []goal
	wishes   point // values to use where the goals allow it, the first best
	avoid    point // values not to use

	blockers []*entry // every entry that stood in the way
	deadline int      // of finder.Work
}

// A demand is a condition that must hold, or must fail.
type demand struct {
	condition
	holds bool
}

// methods has one more than a match can name, so that some method is always free.
var methods = []string{"GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS", "TRACE", "CONNECT", "PROPFIND"}

// run returns a point if its verdict is Found. With None, the blockers are the proof.
func (s *search) run() (point, value.Verdict) {
	s.deadline, s.blockers = s.finder.Work+maxSearchWork, nil
	demands := append(make([]demand, 0, 6), s.givens[s.protocol]...)
	var p point
	if carriesRequests(s.protocol) {
		p = point{{method, methods[0]}}
	}
	for _, g := range s.goals {
		if g.winner != nil {
			for _, c := range g.winner.conditions() {
				demands = append(demands, demand{c, true})
			}
		}
	}
	for _, a := range s.avoid {
		demands = append(demands, demand{condition{a.attribute, value.OneOf(a.value)}, false})
	}
	for _, w := range slices.Backward(s.wishes) {
		p = p.with(w.attribute, w.value)
	}
	for i, d := range demands {
		if slices.ContainsFunc(demands[:i], func(earlier demand) bool { return earlier.attribute == d.attribute }) {
			continue
		}
		var verdict value.Verdict
		if p, verdict = s.choose(p, d.attribute, demands); verdict != value.Found {
			return nil, verdict
		}
	}
	return s.evade(p, demands, nil)
}

func carriesRequests(protocol string) bool { return protocol == "HTTP" || protocol == "HTTPS" }

// evade changes p, within the demands, until no other entry takes it.
func (s *search) evade(p point, demands []demand, evaded []*entry) (point, value.Verdict) {
	blocker, ok := s.blocker(p)
	switch {
	case !ok, s.finder.Work > s.deadline, slices.Contains(evaded, blocker):
		return nil, value.Undecided
	case blocker == nil:
		return p, value.Found
	}
	s.blockers, evaded = append(s.blockers, blocker), append(evaded, blocker)

	// Some condition of the blocker must be the first to fail.
	result := value.None
	for _, c := range blocker.conditions() {
		branch := append(demands, demand{c, false}) //nolint:gocritic // the next branch may overwrite it
		q, verdict := s.choose(p, c.attribute, branch)
		if verdict == value.Found {
			q, verdict = s.evade(q, branch, evaded)
		}
		switch verdict {
		case value.Found:
			return q, verdict
		case value.Undecided:
			result = verdict
		}
		demands = append(demands, demand{c, true})
	}
	return nil, result
}

// blocker returns an entry that takes p from a goal, or nil. It reports false
// if p is not the request that it was meant to be, as when a condition on the
// Host header moves it to another host.
func (s *search) blocker(p point) (*entry, bool) {
	for _, g := range s.goals {
		s.finder.Work++
		switch w := g.on.winner(s.host, p); {
		case w == g.winner:
		case w == nil, g.winner != nil && w.rank > g.winner.rank, !covers(w.Host, s.hostname):
			return nil, false
		default:
			return w, true
		}
	}
	return nil, true
}

// choose gives one attribute of p a value that meets the demands on it.
func (s *search) choose(p point, a attribute, demands []demand) (point, value.Verdict) {
	var in, out []*value.Set
	for _, d := range demands {
		if d.attribute == a && d.holds {
			in = append(in, d.set)
		} else if d.attribute == a {
			out = append(out, d.set)
		}
	}
	for _, w := range s.wishes {
		if w.attribute == a && value.Fits(w.value, in, out) {
			return p.with(a, w.value), value.Found
		}
	}
	if len(in) == 0 {
		if a != method {
			return p.without(a), value.Found // what is absent fails every condition
		}
		in = append(in, value.OneOf(methods...))
	}
	if a == hostHeader { // a witness must stay among its hosts, but a proof may not assume so
		if v, verdict := s.finder.Find(s.domains[a.part], append(in, hostsOf(s.hostname)), out); verdict == value.Found {
			return p.with(a, v), verdict
		}
	}
	v, verdict := s.finder.Find(s.domains[a.part], in, out)
	if verdict != value.Found {
		return nil, verdict
	}
	return p.with(a, v), verdict
}
