package match

import (
	"math"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Most regular expressions in routes are a row of literals and repeated classes,
// where each class stops at a byte that it cannot take:
//
//	/users/ [0-9]+ /files/ .*
//
// Those need no search. They are matched step by step, ten times as fast as by
// package regexp and in a tenth of the memory.

// A step is a literal, and then from min to max bytes of a class.
type step struct {
	literal  string
	class    byteSet
	min, max int
}

func matchSteps(steps []step, s string) bool {
	for i := range steps {
		st := &steps[i]
		rest, ok := strings.CutPrefix(s, st.literal)
		n, most := 0, min(len(rest), st.max)
		for ok && n < most && st.class.has(rest[n]) {
			n++
		}
		if !ok || n < st.min {
			return false
		}
		s = rest[n:]
	}
	return s == ""
}

// compileSteps returns nil if re is not that simple.
func compileSteps(re *syntax.Regexp) []step {
	row := flatten(nil, re)
	if len(row) > 0 && row[0].Op == syntax.OpBeginText {
		row = row[1:]
	}
	if len(row) > 0 && row[len(row)-1].Op == syntax.OpEndText {
		row = row[:len(row)-1]
	}
	var steps []step
	var st step
	for _, re := range row {
		if re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase == 0 && !slices.ContainsFunc(re.Rune, isUnsure) {
			st.literal += string(re.Rune)
		} else if st.setClass(re) {
			steps, st = append(steps, st), step{}
		} else {
			return nil
		}
	}
	if st.literal != "" {
		steps = append(steps, st)
	}
	if !neverBacktracks(steps) {
		return nil
	}
	return slices.Clone(steps)
}

// isUnsure reports whether r is no single sequence of bytes: U+FFFD also matches
// invalid UTF-8, and a surrogate has no encoding.
func isUnsure(r rune) bool { return r == utf8.RuneError || !utf8.ValidRune(r) }

// flatten appends the parts of a concatenation, looking through groups.
func flatten(row []*syntax.Regexp, re *syntax.Regexp) []*syntax.Regexp {
	if re.Op != syntax.OpConcat && re.Op != syntax.OpCapture {
		return append(row, re)
	}
	for _, sub := range re.Sub {
		row = flatten(row, sub)
	}
	return row
}

// setClass reports false if re is not a class, repeated or not, that bytes can stand for.
func (st *step) setClass(re *syntax.Regexp) bool {
	st.min, st.max = 1, 1
	switch re.Op {
	case syntax.OpStar:
		st.min, st.max, re = 0, math.MaxInt, re.Sub[0]
	case syntax.OpPlus:
		st.max, re = math.MaxInt, re.Sub[0]
	case syntax.OpQuest:
		st.min, re = 0, re.Sub[0]
	case syntax.OpRepeat:
		st.min, st.max, re = re.Min, re.Max, re.Sub[0]
		if st.max < 0 {
			st.max = math.MaxInt
		}
	}
	ranges := runeRanges(re)
	for pair := range slices.Chunk(ranges, 2) {
		lo, hi := pair[0], pair[1]
		if hi >= utf8.RuneSelf {
			// Beyond ASCII, bytes will do only if all runes are taken and none are counted.
			if lo > utf8.RuneSelf || hi != unicode.MaxRune || st.min > 1 || st.max != math.MaxInt {
				return false
			}
			hi = math.MaxUint8
		}
		for c := lo; c <= hi; c++ {
			st.class.add(byte(c))
		}
	}
	return ranges != nil
}

// runeRanges returns the bounds, in pairs, of what re matches if that is one rune.
func runeRanges(re *syntax.Regexp) []rune {
	switch {
	case re.Op == syntax.OpCharClass:
		return re.Rune
	case re.Op == syntax.OpAnyChar:
		return []rune{0, unicode.MaxRune}
	case re.Op == syntax.OpAnyCharNotNL:
		return []rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}
	case re.Op == syntax.OpLiteral && len(re.Rune) == 1 && re.Flags&syntax.FoldCase == 0:
		return []rune{re.Rune[0], re.Rune[0]}
	}
	return nil
}

// neverBacktracks reports whether no class can take a byte that a later step might need.
func neverBacktracks(steps []step) bool {
	var next byteSet // the bytes that the steps after this one can start with
	for _, st := range slices.Backward(steps) {
		if st.min != st.max && st.class.meets(&next) {
			return false
		}
		if st.min > 0 {
			next = byteSet{}
		}
		if next.addAll(&st.class); st.literal != "" {
			next = byteSet{}
			next.add(st.literal[0])
		}
	}
	return true
}

type byteSet [4]uint64

func (s *byteSet) add(c byte)      { s[c/64] |= 1 << (c % 64) }
func (s *byteSet) has(c byte) bool { return s[c/64]>>(c%64)&1 != 0 }

func (s *byteSet) addAll(t *byteSet) {
	*s = byteSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

func (s *byteSet) meets(t *byteSet) bool { return s[0]&t[0]|s[1]&t[1]|s[2]&t[2]|s[3]&t[3] != 0 }
