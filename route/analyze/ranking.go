package analyze

import (
	"net/netip"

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

// decides returns the line of precedence that orders e and f.
func (e *entry) decides(f *entry) (by match.Criterion) {
	if e.conn != nil {
		_, by = e.conn.Compare(*f.conn)
	} else {
		_, by = e.Compare(f.Entry)
	}
	return by
}

// A ranking is the entries of one listener, in order of precedence.
type ranking struct {
	entries []*entry

	// The trees are made on demand. They are not the listener's own, since
	// here a point says whether an extension holds.
	requests *match.Tree[*entry]
	conns    *match.ConnTree[*entry]
}

// newRanking returns an empty ranking for a nil listener.
func newRanking(l *route.Listener) *ranking {
	r := &ranking{}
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

// winner returns the entry that takes a point on a host, or nil.
func (r *ranking) winner(host string, p point) (e *entry) {
	switch {
	case len(r.entries) == 0:
	case r.entries[0].conn != nil:
		conn := p.conn("", host)
		e, _ = r.connTree().Match(&conn)
	default:
		req := p.request(host)
		req.Header = pointHeader{req.Header, p}
		e, _ = r.requestTree().Match(&req)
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

func (r *ranking) requestTree() *match.Tree[*entry] {
	if r.requests == nil {
		// A point has repeated slashes only where a pattern kept them.
		b := match.NewBuilder[*entry](match.Options{KeepSlashes: true})
		for _, e := range r.entries {
			b.Add(match.Entry[*entry]{Host: e.Host, Pattern: askPoint(e.Pattern), Origin: e.Origin, Rule: e.Rule, Match: e.Match, Value: e})
		}
		r.requests = b.Tree()
	}
	return r.requests
}

// A pointHeader carries a point through a tree to the extensions of askPoint.
type pointHeader struct {
	match.Header
	point point
}

// askPoint returns p with an extension that holds where the point says so.
func askPoint(p match.Pattern) match.Pattern {
	m, _ := p.HTTP()
	if m.Extension == nil {
		return p
	}
	a := extension(m.Extension)
	holds := func(r match.Request) bool {
		_, ok := r.Header.(pointHeader).point.get(a)
		return ok
	}
	options := match.Options{KeepSlashes: true, Extensions: map[string]func(string) (match.Func, error){
		m.Extension.Type: func(string) (match.Func, error) { return holds, nil },
	}}
	p, _ = options.CompileHTTP(&m) // it has compiled before
	return p
}
