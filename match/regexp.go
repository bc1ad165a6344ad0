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
	steps []step
	re    *regexp.Regexp // if steps is nil

	// A value that matches contains one string out of each of these sets.
	// The most telling set comes first.
	literals [][]string
}

const (
	maxLiteral     = 32 // longer ones are cut into pieces
	maxLiteralSets = 6
)

func compileRegexp(expr string) (*wholeRegexp, error) {
	// Parsed alone first, since "a)|(b" would be valid inside a group.
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil, regexpError(expr, err)
	}
	literals := requiredLiterals(tree)
	slices.SortStableFunc(literals, moreTelling)
	w := &wholeRegexp{steps: compileSteps(tree), literals: literals[:min(len(literals), maxLiteralSets)]}
	if w.steps != nil {
		return w, nil
	}
	inner := expr
	if strings.Contains(expr, `\Q`) {
		inner = tree.String() // an open \Q would swallow the closing anchor
	}
	if w.re, err = regexp.Compile(`^(?:` + inner + `)$`); err != nil {
		return nil, regexpError(expr, err)
	}
	return w, nil
}

func regexpError(expr string, err error) error {
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return fmt.Errorf("%q is not a regular expression in Go's syntax: %s at %q", expr, e.Code, e.Expr)
	}
	return fmt.Errorf("%q is not a regular expression in Go's syntax: %w", expr, err)
}

func (w *wholeRegexp) matches(s string) bool {
	if w.steps != nil {
		return matchSteps(w.steps, s)
	}
	for _, set := range w.literals {
		if len(set) == 1 && !strings.Contains(s, set[0]) {
			return false
		}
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

// literalPieces returns the runs of a literal that match only their own bytes.
func literalPieces(re *syntax.Regexp) (sets [][]string) {
	loose := func(r rune) bool {
		return r == utf8.RuneError || re.Flags&syntax.FoldCase != 0 && unicode.SimpleFold(r) != r
	}
	for run := range strings.FieldsFuncSeq(string(re.Rune), loose) {
		for ; run != ""; run = run[min(len(run), maxLiteral):] {
			sets = append(sets, []string{run[:min(len(run), maxLiteral)]})
		}
	}
	return sets
}

// moreTelling puts first the set whose shortest member is longest.
func moreTelling(a, b []string) int {
	byLength := func(a, b string) int { return cmp.Compare(len(a), len(b)) }
	return byLength(slices.MinFunc(b, byLength), slices.MinFunc(a, byLength))
}
