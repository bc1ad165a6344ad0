package match

import (
	"cmp"
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/routekit/routekit/match/internal/automaton"
	"github.com/routekit/routekit/match/internal/cost"
)

const (
	maxLiteral     = 64 // longer ones are cut into pieces
	maxLiteralSets = 8
)

// compileRegexp also returns sets of strings. A value that matches contains one
// string out of each, but for the case of ASCII letters. The most telling set comes first.
func compileRegexp(expr string, account *cost.Account) (re automaton.Automaton, literals [][]string, err error) {
	tree, err := automaton.Parse(expr, account.Times, account.Compile)
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return re, nil, fmt.Errorf("%q is not a regular expression in Go's syntax: %s at %q", expr, e.Code, e.Expr)
	} else if err != nil {
		return re, nil, err
	}
	re = automaton.Whole(tree, account)
	if err := account.Run(re.Price(cost.ValueSize)); err != nil {
		return re, nil, err
	}
	literals = requiredLiterals(tree)
	slices.SortStableFunc(literals, moreTelling)
	return re, literals[:min(len(literals), maxLiteralSets)], nil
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
