package analyze

// This file searches for a request that a given match wins. It starts with the
// simplest request that meets the match. If another match wins that request, it is a
// blocker, and the search tries to fail each of the blocker's conditions in turn.
//
// Say that the prefix "/a" is blocked by the exact path "/a". The search asks for a
// path under "/a" that is not "/a", and finds "/a/x". If every way is blocked, the
// blockers are the proof that the match never wins.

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
	finder          value.Finder
	domains         map[part]*value.Domain
	baseConstraints map[string][]constraint // what holds for every request, by protocol
}

func newSolver() *solver {
	given := func(s, other string) []constraint {
		return []constraint{
			{condition{scheme, value.OneOf(s)}, true},
			{condition{path, value.PathPrefix("/")}, true},
			// The gateway sets it to the scheme, unless a trusted proxy reports the other.
			{condition{protoHeader, value.OneOf(s, other)}, true},
		}
	}
	return &solver{domains: newDomains(), baseConstraints: map[string][]constraint{"HTTP": given("http", "https"), "HTTPS": given("https", "http")}}
}

// A search looks for an assignment that reaches all its goals.
type search struct {
	*solver
	protocol  string
	hostname  string // the hosts in question: an exact name, a wildcard or ""
	host      string // one of them that no narrower hostname matches
	goals     []goal
	preferred assignment // values to use where the goals allow it, the most wanted first
	avoided   assignment // values not to use

	blockers  []*entry // every entry that stood in the way
	workLimit int      // the search gives up when finder.Work passes this
}

// A constraint is a condition that must hold, or must fail.
type constraint struct {
	condition
	holds bool
}

// methods has one more than a match can name, so that some method is always free.
var methods = []string{"GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS", "TRACE", "CONNECT", "PROPFIND"}

// run returns an assignment if its verdict is Found. With None, the blockers are the proof.
func (s *search) run() (assignment, value.Verdict) {
	s.workLimit, s.blockers = s.finder.Work+maxSearchWork, nil
	constraints := append(make([]constraint, 0, 6), s.baseConstraints[s.protocol]...)
	var p assignment
	if carriesRequests(s.protocol) {
		p = assignment{{method, methods[0]}}
	}
	for _, g := range s.goals {
		if g.winner != nil {
			for _, c := range g.winner.conditions() {
				constraints = append(constraints, constraint{c, true})
			}
		}
	}
	for _, a := range s.avoided {
		constraints = append(constraints, constraint{condition{a.attribute, value.OneOf(a.value)}, false})
	}
	for _, w := range slices.Backward(s.preferred) {
		p = p.with(w.attribute, w.value)
	}
	for i, d := range constraints {
		if slices.ContainsFunc(constraints[:i], func(earlier constraint) bool { return earlier.attribute == d.attribute }) {
			continue
		}
		var verdict value.Verdict
		if p, verdict = s.choose(p, d.attribute, constraints); verdict != value.Found {
			return nil, verdict
		}
	}
	return s.avoidBlockers(p, constraints, nil)
}

func carriesRequests(protocol string) bool { return protocol == "HTTP" || protocol == "HTTPS" }

// avoidBlockers changes p, within the constraints, until no other entry takes it.
func (s *search) avoidBlockers(p assignment, constraints []constraint, passed []*entry) (assignment, value.Verdict) {
	blocker, ok := s.blocker(p)
	switch {
	case !ok, s.finder.Work > s.workLimit, slices.Contains(passed, blocker):
		return nil, value.Undecided
	case blocker == nil:
		return p, value.Found
	}
	s.blockers, passed = append(s.blockers, blocker), append(passed, blocker)

	// Some condition of the blocker must be the first to fail.
	result := value.None
	for _, c := range blocker.conditions() {
		branch := append(constraints, constraint{c, false}) //nolint:gocritic // the next branch may overwrite it
		q, verdict := s.choose(p, c.attribute, branch)
		if verdict == value.Found {
			q, verdict = s.avoidBlockers(q, branch, passed)
		}
		switch verdict {
		case value.Found:
			return q, verdict
		case value.Undecided:
			result = verdict
		}
		constraints = append(constraints, constraint{c, true})
	}
	return nil, result
}

// blocker returns an entry that takes p from a goal, or nil. It reports false
// if p is not the request that it was meant to be, as when a condition on the
// Host header moves it to another host.
func (s *search) blocker(p assignment) (*entry, bool) {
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

// choose gives one attribute of p a value that meets the constraints on it.
func (s *search) choose(p assignment, a attribute, constraints []constraint) (assignment, value.Verdict) {
	var in, out []*value.Set
	for _, d := range constraints {
		if d.attribute == a && d.holds {
			in = append(in, d.set)
		} else if d.attribute == a {
			out = append(out, d.set)
		}
	}
	for _, w := range s.preferred {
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
