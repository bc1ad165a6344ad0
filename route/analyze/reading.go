package analyze

// A table answers 400 if one rule wins a path as it is written, and a rule that
// guards would win it as a backend might read it. The search knows only the written
// path, so this file adds what follows from the other readings.
//
// A rule for "/admin;old" never wins while another guards "/admin". A witness must
// not be a refused request by accident. And a new guard on "/admin" changes more
// than its own traffic, since "/admin;x" was forwarded and now is not.

import (
	"net/http"
	"slices"
	"strings"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/analyze/internal/value"
)

// refuses reports whether a request gets 400 for the other readings of its path.
func (s *gatewayIndex) refuses(port int, host string, p assignment) bool {
	v, _ := p.get(path)
	if readings, _ := (match.Options{}).Readings(v); readings == nil {
		return false
	}
	o, _ := s.Outcome(port, new(requestOn(port, host, p)), "") // only a backend to follow can be wrong
	return o.Rule == nil && (o.Status == http.StatusBadRequest || o.GRPCStatus != nil && *o.GRPCStatus == grpcBadRequest)
}

var grpcBadRequest = (&filter.Answer{Status: http.StatusBadRequest}).GRPCStatus()

// guardAgainst returns a guard that gets every request of e on a hostname refused,
// or nil if there is no proof of one.
func (s *solver) guardAgainst(e *entry, r *ranking, hostname string) *entry {
	m, _ := e.Pattern.HTTP()
	// Below a prefix with an escape, "..%3B" could lead a reading out of the guard.
	if m.Path.Type != match.Exact && (m.Path.Type != match.PathPrefix || strings.Contains(m.Path.Value, "%")) {
		return nil
	}
	readings, _ := match.Options{}.Readings(m.Path.Value)
	for _, reading := range readings {
		paths := value.OneOf(reading)
		if m.Path.Type == match.PathPrefix {
			paths = value.PathPrefix(reading)
		}
		if guard := s.guardOf(paths, e, r, hostname); guard != nil {
			return guard
		}
	}
	return nil
}

// guardOf returns a guard that matches all of e's requests if they had one of paths
// instead, provided that only guards of other rules than e's may come before it.
func (s *solver) guardOf(paths *value.Set, e *entry, r *ranking, hostname string) *entry {
	noneOf := func(in, out []*value.Set) bool {
		_, verdict := s.finder.Find(s.domains[inPath], in, out)
		return verdict == value.None
	}
	missesAll := func(c condition) bool { return c.attribute == path && noneOf([]*value.Set{paths, c.set}, nil) }
	mayFail := func(c condition) bool {
		if c.attribute == path {
			return !noneOf([]*value.Set{paths}, []*value.Set{c.set})
		}
		return !slices.ContainsFunc(e.conditions(), func(own condition) bool { return own.attribute == c.attribute && own.set.Equal(c.set) })
	}

	if r.overlaps == nil {
		r.overlaps = newOverlapIndex(r.entries)
	}
	reread := &entry{conds: []condition{{path, paths}}}
	reread.Host = hostname
	for _, rival := range slices.SortedFunc(r.overlaps.overlapping(reread), func(a, b *entry) int { return a.rank - b.rank }) {
		switch _, meets := match.IntersectHosts(rival.Host, hostname); {
		case !meets, slices.ContainsFunc(rival.conditions(), missesAll):
		case rival.Value == e.Value, !r.guards(rival):
			return nil
		case covers(rival.Host, hostname) && !slices.ContainsFunc(rival.conditions(), mayFail):
			return rival
		}
	}
	return nil
}

// maxRefusedPaths is how many refused paths one comparison tries to get around.
const maxRefusedPaths = 16

// avoidRefusal replaces an assignment whose path both tables refuse, since that
// shows nothing about the pair. Its verdict is None if they refuse all the traffic.
func (t *pairComparison) avoidRefusal(p assignment) (assignment, value.Verdict) {
	for t.refusedOn(0, p) && t.refusedOn(1, p) {
		if t.alwaysRefusedOn(0) && t.alwaysRefusedOn(1) {
			return nil, value.None
		}
		if len(t.search.avoided) == maxRefusedPaths {
			return nil, value.Undecided
		}
		refused, _ := p.get(path)
		t.search.avoided = append(t.search.avoided, attributeValue{path, refused})
		var verdict value.Verdict
		if p, verdict = t.search.run(); verdict != value.Found {
			return nil, value.Undecided // other headers might get a refused path through
		}
	}
	return p, value.Found
}

func (t *pairComparison) refusedOn(side int, p assignment) bool {
	return t.gateways[side].refuses(t.port, t.search.host, p)
}

func (t *pairComparison) alwaysRefusedOn(side int) bool {
	return t.pair[side] != nil && t.guardAgainst(t.pair[side], t.rankings[side], t.search.hostname) != nil
}

// guards reports whether the rule of an entry guards on the ranking's listener.
func (r *ranking) guards(e *entry) bool {
	return e != nil && e.conn == nil && (r.allGuard || e.Value.Guards())
}

// guards reports whether either rule of the pair guards.
func (t *pairComparison) guards() bool {
	return t.rankings[0].guards(t.pair[0]) || t.rankings[1].guards(t.pair[1])
}

// tryDisguises looks for a change among other spellings of a guarded request. It is
// for pairs without a witness so far, since a witness stands for these spellings too.
func (t *pairComparison) tryDisguises(base assignment) {
	v, _ := base.get(path)
	for _, disguised := range []string{v + ";x", "/%2F" + strings.TrimPrefix(v, "/")} {
		if t.shown != nil {
			return
		}
		t.countWork()
		if p := base.with(path, disguised); t.refusedOn(0, p) != t.refusedOn(1, p) {
			t.record(t.tryRequest(t.port, new(requestOn(t.port, t.search.host, p)), ""), "")
		}
	}
}
