package value

// Most questions about sets need no automaton. If a value must be in a list, trying
// the list's members settles it, and prefixes and networks have as few candidates.
// This file tries those first, and leaves regular expressions to search.go.

import (
	"iter"
	"net/netip"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
)

// A Verdict is the end of a search.
type Verdict int

// The verdicts.
const (
	None      Verdict = iota // there is provably no such value
	Found                    // here is one
	Undecided                // the search gave up
)

// A Domain is what one part of a request can hold.
type Domain struct {
	plain    *Set // values that are sure to reach a matcher unchanged
	possible *Set // at least all that can reach one

	isPlain *regexp.Regexp // plain again, which is faster on one value
}

// NewDomain returns a Domain from its two expressions.
func NewDomain(plain, possible string) *Domain {
	return &Domain{Regexp(plain), Regexp(possible), regexp.MustCompile(`^(?:` + plain + `)$`)}
}

// HasPlain reports whether v is sure to reach a matcher unchanged.
func (d *Domain) HasPlain(v string) bool { return d.isPlain.MatchString(v) }

// A Finder looks for values.
type Finder struct {
	Work int // grows with the time spent
}

// Find returns a value that is in all of in, of which there is at least one,
// and in none of out. Where a regular expression leaves a choice, the value is
// a plain one of d.
func (f *Finder) Find(d *Domain, in, out []*Set) (string, Verdict) {
	f.Work++
	if slices.ContainsFunc(in, func(s *Set) bool { return slices.ContainsFunc(out, s.Equal) }) {
		return "", None
	}
	fits := func(v string) bool { return Fits(v, in, out) }
	if i := slices.IndexFunc(in, is(list)); i >= 0 {
		return first(slices.Values(in[i].values), fits)
	}
	if in[0].kind == addresses {
		return first(addressGuesses(in, out), fits)
	}
	if i := slices.IndexFunc(in, is(expression)); i >= 0 {
		if v := in[i].Sample(); fits(v) && d.HasPlain(v) {
			return v, Found
		}
	} else if v, verdict := first(pathGuesses(in, out), fits); verdict == Found || !slices.ContainsFunc(out, is(expression)) {
		return v, verdict
	}

	// A proof must cover every value, and a witness must survive being sent.
	v, verdict := f.search(slices.Concat(in, []*Set{d.possible}, out), len(in)+1)
	if verdict != Found || d.HasPlain(v) {
		return v, verdict
	}
	if v, verdict = f.search(slices.Concat(in, []*Set{d.plain}, out), len(in)+1); verdict == Found {
		return v, Found
	}
	return "", Undecided
}

// Fits reports whether v is in all of in, and in none of out.
func Fits(v string, in, out []*Set) bool {
	return !slices.ContainsFunc(in, func(s *Set) bool { return !s.Has(v) }) &&
		!slices.ContainsFunc(out, func(s *Set) bool { return s.Has(v) })
}

func is(k kind) func(*Set) bool { return func(s *Set) bool { return s.kind == k } }

func first(guesses iter.Seq[string], fits func(string) bool) (string, Verdict) {
	for v := range guesses {
		if fits(v) {
			return v, Found
		}
	}
	return "", None
}

// pathGuesses yields the longest prefix, then more children of it than out can
// rule out one at a time.
func pathGuesses(in, out []*Set) iter.Seq[string] {
	return func(yield func(string) bool) {
		prefix := slices.MaxFunc(in, func(a, b *Set) int { return len(a.text) - len(b.text) }).text
		self := prefix
		if self == "" {
			self = "/"
		}
		if !yield(self) || !yield(prefix+"/x") {
			return
		}
		n := 0
		for _, s := range out {
			n += max(1, len(s.values))
		}
		for ; n > 0 && yield(prefix+"/x"+strconv.Itoa(n)); n-- {
		}
	}
}

// addressGuesses yields each address that can be the lowest to fit: the first
// of a network that is wanted, or the first after one that is not.
func addressGuesses(in, out []*Set) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, s := range in {
			// The second address looks more like a client's.
			if a := s.network.Addr(); !yield(a.Next().String()) || !yield(a.String()) {
				return
			}
		}
		for _, s := range slices.Backward(out) {
			if !yield(last(s.network).Next().String()) {
				return
			}
		}
	}
}

func last(network netip.Prefix) netip.Addr {
	b := network.Addr().AsSlice()
	for i := network.Bits(); i < 8*len(b); i++ {
		b[i/8] |= 0x80 >> (i % 8)
	}
	addr, _ := netip.AddrFromSlice(b)
	return addr
}

// Sample returns a string that is very likely in a set of text.
func (s *Set) Sample() string { return sample(s.syntax()) }

func sample(re *syntax.Regexp) string {
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 {
			return strings.ToLower(string(re.Rune))
		}
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCharClass:
		class := syntax.Inst{Op: syntax.InstRune, Rune: re.Rune}
		if i := strings.IndexFunc(readable, class.MatchRune); i >= 0 {
			return readable[i : i+1]
		}
	case syntax.OpCapture, syntax.OpStar, syntax.OpPlus, syntax.OpAlternate:
		return sample(re.Sub[0])
	case syntax.OpRepeat:
		return strings.Repeat(sample(re.Sub[0]), re.Min)
	case syntax.OpConcat:
		var b strings.Builder
		for _, sub := range re.Sub {
			b.WriteString(sample(sub))
		}
		return b.String()
	}
	return ""
}
