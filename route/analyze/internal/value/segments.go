package value

// An index of paths needs to know how the members of a set begin. All members of
// "/api/v[0-9]/.*" have the segment "api" and then one that varies. This file reads
// such segments off a set.

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// AnySegment stands for a segment that differs between the members of a set.
const AnySegment = "/"

// Segments returns whole path segments that every member of s starts with.
func (s *Set) Segments() []string {
	var segments []string
	switch {
	case s.kind == list && len(s.values) == 1:
		segments = strings.Split(s.values[0], "/")
	case s.kind == pathPrefix:
		segments = strings.Split(s.text, "/")
	case s.kind == expression && s.segment == 0:
		segments = splitAtSlashes(s.syntax())
	}
	return segments[min(1, len(segments)):] // nothing comes before a path's first slash
}

// splitAtSlashes splits re at its literal slashes, up to the first part that
// may match a slash of its own.
func splitAtSlashes(re *syntax.Regexp) (segments []string) {
	parts := []*syntax.Regexp{re}
	if re.Op == syntax.OpConcat {
		parts = re.Sub
	}
	segment := ""
	for _, part := range parts {
		switch {
		case part.Op == syntax.OpBeginText, part.Op == syntax.OpEndText:
		case part.Op == syntax.OpLiteral:
			for _, r := range part.Rune {
				switch {
				case r == '/':
					segments, segment = append(segments, segment), ""
				case segment == AnySegment, part.Flags&syntax.FoldCase != 0:
					segment = AnySegment
				default:
					segment += string(r)
				}
			}
		case mayMatchSlash(part):
			return segments
		default:
			segment = AnySegment
		}
	}
	return append(segments, segment)
}

func mayMatchSlash(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return true
	case syntax.OpLiteral:
		return slices.Contains(re.Rune, '/')
	case syntax.OpCharClass:
		return (&syntax.Inst{Op: syntax.InstRune, Rune: re.Rune}).MatchRune('/')
	}
	return slices.ContainsFunc(re.Sub, mayMatchSlash)
}
