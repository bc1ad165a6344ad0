package match

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A wholeRegexp is a regular expression that must match a whole value.
type wholeRegexp struct {
	dfa dfa
	re  *regexp.Regexp // instead, if there is no small dfa
}

const (
	maxLiteral     = 64 // longer ones are cut into pieces
	maxLiteralSets = 8
)

// compileRegexp also returns sets of strings. A value that matches contains one
// string out of each, but for the case of ASCII letters. The most telling set comes first.
func compileRegexp(expr string) (w wholeRegexp, literals [][]string, err error) {
	// Parsed alone first, since "a)|(b" would be valid inside a group.
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return w, nil, regexpError(expr, err)
	}
	literals = requiredLiterals(tree)
	slices.SortStableFunc(literals, moreTelling)
	literals = literals[:min(len(literals), maxLiteralSets)]

	prog, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return w, nil, regexpError(expr, err)
	}
	if d, ok := compileDFA(prog); ok {
		return wholeRegexp{dfa: d}, literals, nil
	}
	inner := expr
	if strings.Contains(expr, `\Q`) {
		inner = tree.String() // an open \Q would swallow the closing anchor
	}
	if w.re, err = regexp.Compile(`^(?:` + inner + `)$`); err != nil {
		return w, nil, regexpError(expr, err)
	}
	return w, literals, nil
}

func regexpError(expr string, err error) error {
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return fmt.Errorf("%q is not a regular expression in Go's syntax: %s at %q", expr, e.Code, e.Expr)
	}
	return fmt.Errorf("%q is not a regular expression in Go's syntax: %w", expr, err)
}

func (w *wholeRegexp) matches(s string) bool {
	if w.re == nil {
		return w.dfa.matches(s)
	}
	return w.re.MatchString(s)
}

// requiredLiterals returns sets of strings such that whatever re matches
// contains a member of each. For "/(cart|order)s/[0-9]+" they are {"/"},
// {"cart", "order"} and {"s/"}.
func requiredLiterals(re *syntax.Regexp) (sets [][]string) {
	switch re.Op {
	case syntax.OpLiteral:
		return literalPieces(re)
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat, syntax.OpRepeat:
		if re.Op == syntax.OpRepeat && re.Min == 0 {
			return nil
		}
		for _, sub := range re.Sub {
			sets = append(sets, requiredLiterals(sub)...)
		}
	case syntax.OpAlternate:
		var either []string
		for _, sub := range re.Sub {
			branch := requiredLiterals(sub)
			if len(branch) == 0 {
				return nil
			}
			either = append(either, slices.MinFunc(branch, moreTelling)...)
		}
		slices.Sort(either)
		return [][]string{slices.Compact(either)}
	}
	return sets
}

// literalPieces returns the runs of a literal that match only their own bytes,
// but for the case of ASCII letters.
func literalPieces(re *syntax.Regexp) (sets [][]string) {
	loose := func(r rune) bool {
		// U+FFFD also matches invalid UTF-8.
		return r == utf8.RuneError || re.Flags&syntax.FoldCase != 0 && foldsBeyondASCII(r)
	}
	for run := range strings.FieldsFuncSeq(string(re.Rune), loose) {
		for ; run != ""; run = run[min(len(run), maxLiteral):] {
			sets = append(sets, []string{run[:min(len(run), maxLiteral)]})
		}
	}
	return sets
}

// foldsBeyondASCII reports whether r has several cases and not all are ASCII. That
// includes "k" and "s", for the Kelvin sign and the long s.
func foldsBeyondASCII(r rune) bool {
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		if max(r, other) >= utf8.RuneSelf {
			return true
		}
	}
	return false
}

// moreTelling puts first the set whose shortest member is longest.
func moreTelling(a, b []string) int {
	byLength := func(a, b string) int { return cmp.Compare(len(a), len(b)) }
	return byLength(slices.MinFunc(b, byLength), slices.MinFunc(a, byLength))
}
