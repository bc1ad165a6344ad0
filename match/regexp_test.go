package match_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/match"
)

// agreeOnRegexp checks that neither the index of literals nor the automaton changes
// what a regular expression matches, and returns how many values matched.
func agreeOnRegexp(t *testing.T, expr string, values ...string) (matched int) {
	t.Helper()
	re, err := regexp.Compile(expr)
	if err != nil {
		return 0
	}
	re.Longest()
	m := match.HTTP{Headers: []match.Field{{Type: match.RegularExpression, Name: "V", Value: expr}}}
	tree := build(t, "", slices.Repeat([]match.HTTP{m}, 6)...) // enough for an index
	for _, value := range values {
		want := slices.Equal(re.FindStringIndex(value), []int{0, len(value)})
		if _, got := tree.Match(&match.Request{Header: match.HTTPHeader{"V": {value}}}); got != want {
			t.Fatalf("%q on %q: got %v, want %v", expr, value, got, want)
		}
		if want {
			matched++
		}
	}
	return matched
}

func (g *generator) regexp(depth int) string {
	if depth == 0 {
		return pick(g, "a", "ab", "K", "s", "/", "é", ".", "[a-k]", "[^/]", `\x{FFFD}`, "^", "$", `\b`, "")
	}
	a, b := g.regexp(g.IntN(depth)), g.regexp(depth-1)
	return pick(g, a+b, a+b, a+b, "("+a+"|"+b+")", "(?i:"+b+")", "(?s:"+b+")", "(?m:"+b+")", "("+b+")"+pick(g, "*", "+", "?", "*?", "{2}", "{0,2}"))
}

func TestRegexpsAgreeWithPackageRegexp(t *testing.T) {
	const expressions = 1000
	g, matched := &generator{Rand: rand.New(rand.NewPCG(1, 2))}, 0
	values := make([]string, 100)
	for range expressions {
		for i := range values {
			values[i] = ""
			for range g.IntN(4) {
				values[i] += pick(g, "a", "ab", "AB", "k", "K", "\u212a", "s", "\u017f", "/", "é", "É", "\n", "\xff")
			}
		}
		matched += agreeOnRegexp(t, g.regexp(4), values...)
	}
	if matched < 2*expressions {
		t.Errorf("%d values matched, so the test says little", matched)
	}
}

func FuzzRegexp(f *testing.F) {
	for _, seed := range [][2]string{
		{`/svc7/v[0-9]+/items/[a-z0-9]+`, "/svc7/v12/items/a1"}, {`a|ab`, "ab"}, {`\Qa)`, "a)"}, {`(?i)k-7`, "\u212a-7"},
		{`a\x{FFFD}b`, "a\xffb"}, {`(ab){0,2}c`, "c"}, {`(foo|ba(r|z))+!`, "foobaz!"}, {`^a$`, "a\n"}, {`(?m)a$\n^b`, "a\nb"},
		{`[a-z]+a`, "aaa"}, {`[^/]*/.*`, "é/\n"}, {`[0-9]{2,3}x?`, "1234"}, {`.+?`, "\xff"}, {`a*b*a`, "aa"}, {`.{2}`, "é"},
		{`(?i)/Docs/[a-z]+`, "/DOC\u017f/\u212a"}, {`\bab\b`, "ab"}, {`$^`, ""}, {`(^a)*`, "aa"}, {`a$b`, "ab"}, {`[^\x00-\x{10FFFF}]`, ""},
		{`.*a.{9}`, "ba123456789"}, {`\pL+`, "é"}, {`a{600}`, strings.Repeat("a", 600)}, {`(?s).\x{D800}?`, "\n"}, {`a!|b#`, "b1"},
		{strings.Repeat("é", 40), strings.Repeat("é", 40)},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, expr, value string) {
		if len(expr) <= 200 {
			agreeOnRegexp(t, expr, value)
		}
	})
}
