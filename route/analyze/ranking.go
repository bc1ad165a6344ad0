package analyze

// The search keeps asking which match of a listener wins a request. This file lists a
// listener's matches in order of precedence, and builds the trees that answer.

import (
	"net/netip"
	"slices"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze/internal/value"
)

// An entry is one match of one rule on one hostname, for requests or for
// connections. Value is the rule.
type entry struct {
	match.Entry[*route.Rule]
	conn *match.ConnEntry[*route.Rule] // nil for requests; otherwise Pattern is unused
	rank int                           // its place in the listener's order of precedence

	// These are made on demand.
	conds  []condition
	action *action
}

func (e *entry) conditions() []condition {
	switch {
	case e.conds != nil:
	case e.conn == nil:
		e.conds = patternConditions(e.Pattern)
	default:
		if e.conn.Source.IsValid() {
			e.conds = append(e.conds, condition{source, value.Addresses(e.conn.Source)})
		}
		if e.conn.Destination.IsValid() {
			e.conds = append(e.conds, condition{destination, value.Addresses(e.conn.Destination)})
		}
	}
	return e.conds
}

func (e *entry) hasExtension() bool {
	return slices.ContainsFunc(e.conditions(), func(c condition) bool { return c.part == inExtension })
}

// A signature is equal for entries that are written to match the same traffic.
type signature struct {
	host, pattern       string
	source, destination netip.Prefix
}

func (e *entry) signature() signature {
	if e.conn != nil {
		return signature{host: e.Host, source: e.conn.Source, destination: e.conn.Destination}
	}
	return signature{host: e.Host, pattern: e.Pattern.String()}
}

// decidingCriterion returns the line of precedence that orders e and f.
func (e *entry) decidingCriterion(f *entry) (by match.Criterion) {
	if e.conn != nil {
		_, by = e.conn.Compare(*f.conn)
	} else {
		_, by = e.Compare(f.Entry)
	}
	return by
}

// A ranking is the entries of one listener, in order of precedence.
type ranking struct {
	entries  []*entry
	allGuard bool // the listener has filters, which make a guard of every rule

	// The trees are made on demand. They are not the listener's own, since here
	// an assignment says whether an extension holds. Each extension has its own tree.
	requests map[attribute]*match.Builder[*entry]
	conns    *match.ConnTree[*entry]

	overlaps *overlapIndex // made on demand, for guardOf
}

// noExtension is the key of the tree of entries without one.
var noExtension attribute

// newRanking returns an empty ranking for a nil listener.
func newRanking(l *route.Listener) *ranking {
	r := &ranking{allGuard: l.Guards()}
	if l == nil {
		return r
	}
	for e := range l.Entries() {
		r.entries = append(r.entries, &entry{Entry: e, rank: len(r.entries)})
	}
	for c := range l.ConnEntries() {
		e := match.Entry[*route.Rule]{Host: c.Host, Origin: c.Origin, Rule: c.Rule, Match: c.Match, Value: c.Value}
		r.entries = append(r.entries, &entry{Entry: e, conn: &c, rank: len(r.entries)})
	}
	return r
}

// winner returns the entry that takes an assignment on a host, or nil.
func (r *ranking) winner(host string, p assignment) *entry {
	if len(r.entries) > 0 && r.entries[0].conn != nil {
		e, _ := r.connTree().Match(new(p.conn("", host)))
		return e
	}
	req := p.request(host)
	best := r.winnerIn(noExtension, &req)
	for _, s := range p {
		if s.part != inExtension {
			continue
		}
		if e := r.winnerIn(s.attribute, &req); e != nil && (best == nil || e.rank < best.rank) {
			best = e
		}
	}
	return best
}

func (r *ranking) winnerIn(tree attribute, req *match.Request) (e *entry) {
	if b := r.requestTrees()[tree]; b != nil {
		e, _ = b.Tree().Match(req)
	}
	return e
}

func (r *ranking) connTree() *match.ConnTree[*entry] {
	if r.conns == nil {
		var b match.ConnBuilder[*entry]
		for _, e := range r.entries {
			b.Add(match.ConnEntry[*entry]{
				Host: e.Host, Source: e.conn.Source, Destination: e.conn.Destination,
				Origin: e.Origin, Rule: e.Rule, Match: e.Match, Value: e,
			})
		}
		r.conns = b.Tree()
	}
	return r.conns
}

func (r *ranking) requestTrees() map[attribute]*match.Builder[*entry] {
	if r.requests != nil {
		return r.requests
	}
	r.requests = map[attribute]*match.Builder[*entry]{}
	options := match.Options{KeepSlashes: true} // an assignment has repeated slashes only where a pattern kept them
	for _, e := range r.entries {
		tree, pattern := noExtension, e.Pattern
		if m, _ := pattern.HTTP(); m.Extension != nil {
			tree, m.Extension = extension(m.Extension), nil
			pattern, _ = options.CompileHTTP(&m) // it has compiled before
		}
		if r.requests[tree] == nil {
			r.requests[tree] = match.NewBuilder[*entry](options)
		}
		r.requests[tree].Add(match.Entry[*entry]{Host: e.Host, Pattern: pattern, Origin: e.Origin, Rule: e.Rule, Match: e.Match, Value: e})
	}
	return r.requests
}
