package automaton

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/routekit/routekit/match/internal/cost"
)

// A short expression can take long to parse, and can stand for a huge program. This
// file prices both before the work is done.

const (
	maxParts = 4096 // of an expression whose repeats are written out

	bytePrice         = 300
	partPrice         = 300
	unicodeClassPrice = 150_000 // its ranges are copied, and maybe sorted
	foldedRunePrice   = 50      // under (?i) the parser visits each rune of a range
	lastFoldedRune    = 0x1E943
)

// Parse parses an expression in Go's syntax, and pays for that and for its program.
// Times multiplies the limit on its size.
func Parse(expr string, times int, pay func(cost.Steps) error) (*syntax.Regexp, error) {
	if err := pay(parsePrice(expr)); err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil, err
	}
	size, limit := parts(tree), maxParts*cost.Steps(max(times, 1))
	if size > limit {
		return nil, fmt.Errorf("%w: %.40q is too large: it costs %.0f parts once its repeats are written out, and the limit is %.0f",
			cost.ErrOver, expr, size, limit)
	}
	return tree, pay(size * partPrice)
}

var foldFlag = regexp.MustCompile(`\(\?[msU]*i`)

func parsePrice(expr string) cost.Steps {
	classes := strings.Count(expr, `\p`) + strings.Count(expr, `\P`)
	price := cost.Steps(len(expr))*bytePrice + cost.Steps(classes)*unicodeClassPrice
	if strings.Contains(expr, "(?") && foldFlag.MatchString(expr) {
		for _, afterDash := range strings.Split(expr, "-")[1:] {
			price += cost.Steps(min(rangeEnd(afterDash), lastFoldedRune)) * foldedRunePrice
		}
	}
	return price
}

// rangeEnd returns at least the rune that s starts with, in any spelling.
func rangeEnd(s string) rune {
	if rest, ok := strings.CutPrefix(s, `\x{`); ok {
		digits, _, _ := strings.Cut(rest, "}")
		r, _ := strconv.ParseInt(digits, 16, 32) // the parser refuses what this does
		return rune(r)
	}
	r, _ := utf8.DecodeRuneInString(s)
	switch {
	case s == "":
		return 0
	case r == '\\':
		return 0o777
	}
	return r
}

// parts returns about the number of instructions in re's program.
func parts(re *syntax.Regexp) (n cost.Steps) {
	for _, sub := range re.Sub {
		n += parts(sub)
	}
	switch re.Op {
	case syntax.OpLiteral:
		return cost.Steps(len(re.Rune))
	case syntax.OpConcat:
		return n
	case syntax.OpAlternate:
		return n + cost.Steps(len(re.Sub)-1)
	case syntax.OpCapture:
		return n + 2
	case syntax.OpRepeat:
		return n*cost.Steps(max(re.Min, re.Max, 1)) + cost.Steps(max(re.Max-re.Min, 0))
	}
	return n + 1
}

// loops reports whether re can match a text of any length.
func loops(re *syntax.Regexp) bool {
	if re.Op == syntax.OpStar || re.Op == syntax.OpPlus || re.Op == syntax.OpRepeat && re.Max < 0 {
		return true
	}
	for _, sub := range re.Sub {
		if loops(sub) {
			return true
		}
	}
	return false
}
