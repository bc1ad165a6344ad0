package value

// A condition of a match accepts a set of strings. This file has the four kinds of set,
// and spells the three that hold text as regular expressions, for the automata.

import (
	"net/netip"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// A Set is a set of strings. It is not safe for concurrent use.
type Set struct {
	kind    kind
	values  []string     // of a list
	text    string       // a path prefix without its last slash, or a regular expression
	segment int          // the path segment that the expression is about, from 1; 0 for the whole value
	network netip.Prefix // of addresses

	// Most expressions are never looked at, so these are made on demand.
	parsed *syntax.Regexp
	prog   *syntax.Prog
	member *string // the last value that it matched, since searches ask again
}

type kind uint8

const (
	list kind = iota
	pathPrefix
	expression
	addresses
)

// OneOf returns the set of the given values.
func OneOf(values ...string) *Set { return &Set{kind: list, values: values} }

// PathPrefix returns the paths that start with the whole segments of prefix.
func PathPrefix(prefix string) *Set {
	return &Set{kind: pathPrefix, text: strings.TrimSuffix(prefix, "/")}
}

// Regexp returns the strings that a valid expression matches as a whole.
func Regexp(expr string) *Set { return &Set{kind: expression, text: expr} }

// Segment returns the paths whose n'th segment, from 1, expr matches as a whole.
func Segment(n int, expr string) *Set { return &Set{kind: expression, text: expr, segment: n} }

// Addresses returns the IP addresses in a network.
func Addresses(network netip.Prefix) *Set { return &Set{kind: addresses, network: network.Masked()} }

// Values returns the members of a set that [OneOf] made, and otherwise nil.
func (s *Set) Values() []string { return s.values }

// Has reports whether v is in s.
func (s *Set) Has(v string) bool {
	switch s.kind {
	case list:
		return slices.Contains(s.values, v)
	case pathPrefix:
		rest, ok := strings.CutPrefix(v, s.text)
		return ok && (rest == "" || rest[0] == '/')
	case addresses:
		addr, err := netip.ParseAddr(v)
		return err == nil && s.network.Contains(addr)
	}
	if s.member != nil && *s.member == v {
		return true
	}
	at, threads := start, s.initial()
	for _, r := range v {
		if threads = s.step(threads, at, r); len(threads) == 0 {
			return false
		}
		at = at.after(r)
	}
	if !s.accepts(threads, at) {
		return false
	}
	s.member = new(v)
	return true
}

// Equal reports whether s and t were made alike.
func (s *Set) Equal(t *Set) bool {
	return s.kind == t.kind && s.text == t.text && s.segment == t.segment &&
		s.network == t.network && slices.Equal(s.values, t.values)
}

// syntax returns any set of text as an expression.
func (s *Set) syntax() *syntax.Regexp {
	if s.parsed != nil {
		return s.parsed
	}
	expr := s.text
	switch s.kind {
	case list:
		quoted := make([]string, len(s.values))
		for i, v := range s.values {
			quoted[i] = regexp.QuoteMeta(v)
		}
		expr = strings.Join(quoted, "|")
	case pathPrefix:
		expr = regexp.QuoteMeta(s.text) + `(?s:/.*)?`
	}
	var err error
	if s.parsed, err = syntax.Parse(expr, syntax.Perl); err != nil {
		s.parsed = &syntax.Regexp{Op: syntax.OpNoMatch} // a value that is not UTF-8, which no search spells
	}
	return s.parsed
}

func (s *Set) program() *syntax.Prog {
	if s.prog == nil {
		s.prog, _ = syntax.Compile(s.syntax().Simplify()) // it has no failures
	}
	return s.prog
}
