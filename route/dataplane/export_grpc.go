package dataplane

// A gRPC match tests the two segments of a path apart, and most proxies can only test
// a whole path. This file joins the two tests into one. A regular expression has to be
// rewritten for that, or the service ".*" would match "", and also "a/b".

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/routekit/routekit/match"
)

func grpcMatch(m match.GRPC) Match {
	out := Match{Headers: fields(m.Headers), GRPC: new(GRPCMethod)}
	if m.Method == nil {
		return out
	}
	typ, service, method := m.Method.Type, m.Method.Service, m.Method.Method
	if service != "" {
		out.GRPC.Service = textOf(typ, service)
	}
	if method != "" {
		out.GRPC.Method = textOf(typ, method)
	}
	if typ == match.Exact && service != "" && method != "" && !strings.Contains(service+method, "/") {
		out.Path = Text{Type: Exact, Value: "/" + service + "/" + method}
	} else {
		out.Path = Text{Type: Regexp, Value: anchored("/" + segment(typ, service) + "/" + segment(typ, method))}
	}
	return out
}

// segment returns a regular expression for the path segments that meet a condition.
func segment(typ match.Type, value string) string {
	switch {
	case value == "":
		return `[^/]+`
	case typ == match.Exact:
		value = regexp.QuoteMeta(value)
	}
	return "(?:" + nonEmpty(withinSegment(parseRegexp(value), true, true)).String() + ")"
}

// parseRegexp parses an expression that has already been compiled once.
func parseRegexp(expr string) *syntax.Regexp {
	re, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return &syntax.Regexp{Op: syntax.OpNoMatch}
	}
	return re
}

// withinSegment returns re without its ways to match a slash, and without the anchors
// at its ends. First and last say whether re stands at those of the whole expression.
func withinSegment(re *syntax.Regexp, first, last bool) *syntax.Regexp {
	switch re.Op {
	case syntax.OpBeginText, syntax.OpBeginLine:
		if first {
			return &syntax.Regexp{Op: syntax.OpEmptyMatch}
		}
	case syntax.OpEndText, syntax.OpEndLine:
		if last {
			return &syntax.Regexp{Op: syntax.OpEmptyMatch}
		}
	case syntax.OpLiteral:
		if slices.Contains(re.Rune, '/') {
			return &syntax.Regexp{Op: syntax.OpNoMatch}
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL: // a path holds no newline
		return withoutSlash([]rune{0, unicode.MaxRune})
	case syntax.OpCharClass:
		return withoutSlash(re.Rune)
	case syntax.OpCapture: // its name could clash with one in the other segment
		return withinSegment(re.Sub[0], first, last)
	}
	out := &syntax.Regexp{Op: re.Op, Flags: re.Flags, Rune: re.Rune, Min: re.Min, Max: re.Max}
	for i, sub := range re.Sub {
		subFirst, subLast := first, last
		if re.Op == syntax.OpConcat {
			subFirst, subLast = first && i == 0, last && i == len(re.Sub)-1
		} else if re.Op != syntax.OpAlternate && re.Op != syntax.OpQuest {
			subFirst, subLast = false, false
		}
		out.Sub = append(out.Sub, withinSegment(sub, subFirst, subLast))
	}
	return out
}

// withoutSlash returns a class of characters, given as pairs of a first and a last.
func withoutSlash(ranges []rune) *syntax.Regexp {
	class := &syntax.Regexp{Op: syntax.OpCharClass}
	for pair := range slices.Chunk(ranges, 2) {
		if pair[0] < '/' {
			class.Rune = append(class.Rune, pair[0], min(pair[1], '/'-1))
		}
		if pair[1] > '/' {
			class.Rune = append(class.Rune, max(pair[0], '/'+1), pair[1])
		}
	}
	return class
}

// nonEmpty returns an expression for all that re matches but the empty string.
func nonEmpty(re *syntax.Regexp) *syntax.Regexp {
	if !mayBeEmpty(re) {
		return re
	}
	switch re.Op {
	case syntax.OpQuest:
		return nonEmpty(re.Sub[0])
	case syntax.OpStar, syntax.OpPlus:
		return &syntax.Regexp{Op: syntax.OpPlus, Sub: []*syntax.Regexp{nonEmpty(re.Sub[0])}}
	case syntax.OpRepeat:
		if re.Max != 0 {
			return &syntax.Regexp{Op: syntax.OpRepeat, Min: 1, Max: re.Max, Sub: []*syntax.Regexp{nonEmpty(re.Sub[0])}}
		}
	case syntax.OpAlternate, syntax.OpConcat:
		choice := &syntax.Regexp{Op: syntax.OpAlternate}
		for i, sub := range re.Sub {
			if sub = nonEmpty(sub); re.Op == syntax.OpConcat { // it is the first part to take anything
				sub = &syntax.Regexp{Op: syntax.OpConcat, Sub: append([]*syntax.Regexp{sub}, re.Sub[i+1:]...)}
			}
			choice.Sub = append(choice.Sub, sub)
		}
		return choice
	}
	return &syntax.Regexp{Op: syntax.OpNoMatch}
}

func mayBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpNoMatch, syntax.OpLiteral, syntax.OpCharClass:
		return false
	case syntax.OpPlus, syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, mayBeEmpty)
	case syntax.OpRepeat:
		return re.Min == 0 || mayBeEmpty(re.Sub[0])
	case syntax.OpConcat:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !mayBeEmpty(sub) })
	}
	return true
}
