package main

// Text from a manifest enters the configuration only through this file. HAProxy reads
// a line in up to three layers: as words, as the arguments of a function, and as a
// format or a regular expression. Each layer has a function that hides text from it.

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"
)

// plain matches the text that means nothing special in any layer.
var plain = regexp.MustCompile(`^[\w/][\w/.:=-]*$`)

// word returns s as one word of a line.
func word(s string) string {
	if plain.MatchString(s) {
		return s
	}
	var b strings.Builder
	for _, c := range []byte(s) {
		switch {
		case c == '"' || c == '\\' || c == '$':
			b.Write([]byte{'\\', c})
		case c < ' ' || c > '~':
			fmt.Fprintf(&b, `\x%02x`, c)
		default:
			b.WriteByte(c)
		}
	}
	return `"` + b.String() + `"`
}

// argument returns s as one argument of a function. The whole call must then go through word.
func argument(s string) string {
	if plain.MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// literal returns a part of a format that gives s. It needs no further quoting.
func literal(s string) string {
	if s == "" || plain.MatchString(s) {
		return s
	}
	return fmt.Sprintf("%%[bin(%x)]", s)
}

// regsub returns the converter that replaces each match of a pattern.
func regsub(pattern, replacement string) string {
	return "regsub(" + argument(pattern) + "," + argument(replacement) + ",g)"
}

// exactly returns a pattern that matches the bytes of s.
func exactly(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		if c < utf8.RuneSelf && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)) || c == '/') {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, `\x%02x`, c)
		}
	}
	return b.String()
}

// pcre respells an expression in RE2's syntax for HAProxy's engine, which matches
// bytes and would refuse some of RE2's spellings, and with them the whole configuration.
func pcre(expression string) string {
	re, err := syntax.Parse(expression, syntax.Perl)
	if err != nil { // an export has only expressions that compile
		return never
	}
	return respell(re)
}

const never = "(?!)"

var spellings = map[syntax.Op]string{
	syntax.OpNoMatch: never, syntax.OpAnyCharNotNL: `[^\n]`, syntax.OpAnyChar: `[\x00-\xff]`,
	syntax.OpBeginLine: "(?m:^)", syntax.OpEndLine: "(?m:$)", syntax.OpBeginText: `\A`, syntax.OpEndText: `\z`,
	syntax.OpWordBoundary: `\b`, syntax.OpNoWordBoundary: `\B`,
	syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?",
}

func respell(re *syntax.Regexp) string {
	var parts []string
	for _, sub := range re.Sub {
		parts = append(parts, respell(sub))
	}
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 {
			return "(?i:" + exactly(string(re.Rune)) + ")"
		}
		return exactly(string(re.Rune))
	case syntax.OpCharClass:
		return class(re.Rune)
	case syntax.OpConcat, syntax.OpCapture:
		return strings.Join(parts, "")
	case syntax.OpAlternate:
		return "(?:" + strings.Join(parts, "|") + ")"
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		// A repeated group takes stack for each round, so a lone class gets none.
		if !strings.HasPrefix(parts[0], "[") || strings.Index(parts[0], "]") != len(parts[0])-1 {
			parts[0] = "(?:" + parts[0] + ")"
		}
		if re.Op == syntax.OpRepeat {
			return parts[0] + strings.Replace(fmt.Sprintf("{%d,%d}", re.Min, re.Max), "-1", "", 1)
		}
		return parts[0] + spellings[re.Op]
	}
	return spellings[re.Op]
}

// class spells pairs of first and last characters. Beyond ASCII it takes every byte
// if the class is a negated one, and otherwise none.
func class(ranges []rune) string {
	var b strings.Builder
	for i := 0; i < len(ranges); i += 2 {
		if ranges[i] <= unicode.MaxASCII {
			fmt.Fprintf(&b, `\x%02x-\x%02x`, ranges[i], min(ranges[i+1], unicode.MaxASCII))
		}
		if ranges[i+1] == unicode.MaxRune {
			b.WriteString(`\x80-\xff`)
		}
	}
	if b.Len() == 0 {
		return never
	}
	return "[" + b.String() + "]"
}
