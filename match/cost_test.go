package match_test

import (
	"fmt"
	"net/netip"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/match"
)

func numbered(n int, one func(i string) match.HTTP) (matches []match.HTTP) {
	for i := range n {
		matches = append(matches, one(fmt.Sprint(i)))
	}
	return matches
}

// The race detector makes sync.Pool, which a simulated regular expression uses, drop items at random.
func poolsLeak() bool {
	info, _ := debug.ReadBuildInfo()
	return info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func TestMatchAllocatesNothing(t *testing.T) {
	r := mustRead(t, "/p7/a"+strings.Repeat("%20b%2Fc", 100)+"/.d?other%5B%5D=a+b&q=7&q7=1", "a.shop.example.com:8443", "X-A: 7", "X-7: 1", `Cookie: a=b; c="7"; c7=1`)
	for _, tt := range []struct {
		name   string
		pooled bool
		rule   func(i string) match.HTTP
	}{
		{"prefix", false, func(i string) match.HTTP { return match.HTTP{Path: match.Path{Value: "/p" + i}, Method: "GET"} }},
		{"regexp without a dfa", true, func(i string) match.HTTP { return match.HTTP{Path: regexpPath("/p" + i + `/.*|/x.*a.{20}`)} }},
		{"regexp", false, func(i string) match.HTTP { return match.HTTP{Path: regexpPath("/p" + i + "/(a|bc).*")} }},
		{"header value", false, func(i string) match.HTTP { return match.HTTP{Headers: field("x-a", i)} }},
		{"header name", false, func(i string) match.HTTP { return match.HTTP{Headers: field("x-"+i, "1")} }},
		{"query value", false, func(i string) match.HTTP { return match.HTTP{QueryParams: field("q", i)} }},
		{"query name", false, func(i string) match.HTTP { return match.HTTP{QueryParams: field("q"+i, "1")} }},
		{"cookie value", false, func(i string) match.HTTP { return match.HTTP{Cookies: field("c", i)} }},
		{"cookie name", false, func(i string) match.HTTP { return match.HTTP{Cookies: field("c"+i, "1")} }},
		{"cookie presence", false, func(i string) match.HTTP {
			return match.HTTP{Cookies: []match.Field{{Type: match.RegularExpression, Name: "c" + i, Value: ".+"}}}
		}},
		{"extension", false, func(i string) match.HTTP {
			return match.HTTP{Extension: &match.Extension{Type: "Const", Value: fmt.Sprint(i == "7")}}
		}},
	} {
		tree := build(t, "*.example.com", numbered(50, tt.rule)...)
		var got int
		allocs := testing.AllocsPerRun(20, func() {
			req := match.FromHTTP(r)
			got, _ = tree.Match(&req)
		})
		if got != 7 || allocs > 0 && (!tt.pooled || !poolsLeak()) {
			t.Errorf("%s: rule %d with %v allocations, want rule 7 with none", tt.name, got, allocs)
		}
	}
}

func TestMatchConnAllocatesNothing(t *testing.T) {
	var b match.ConnBuilder[int]
	all, office := netip.MustParsePrefix("0.0.0.0/0"), netip.MustParsePrefix("192.0.2.0/24")
	b.Add(match.ConnEntry[int]{Host: "db.example.com", Source: office, Destination: office, Value: 1})
	b.Add(match.ConnEntry[int]{Host: "*.example.com", Source: all, Value: 2})
	tree, addr := b.Tree(), netip.MustParseAddr("::ffff:192.0.2.7")
	var got int
	allocs := testing.AllocsPerRun(20, func() { got, _ = tree.Match(&match.Conn{Source: addr, SNI: "db.example.com"}) })
	if got != 2 || allocs > 0 {
		t.Errorf("entry %d with %v allocations, want entry 2 with none", got, allocs)
	}
}

// counter counts how often a header is read.
type counter struct {
	match.HTTPHeader
	reads *int
}

func (c counter) Line(name string, i int) (string, bool) {
	if i == 0 {
		*c.reads++
	}
	return c.HTTPHeader.Line(name, i)
}

func TestCookiesAreNotReadForEachRule(t *testing.T) {
	for _, tt := range []struct {
		field func(i string) match.Field
		reads int
	}{
		{func(i string) match.Field { return match.Field{Name: "c", Value: i} }, 1},
		{func(i string) match.Field { return match.Field{Name: "c" + i, Value: "1"} }, 1},
		{func(i string) match.Field {
			return match.Field{Type: match.RegularExpression, Name: "c" + i, Value: ".+"}
		}, 1},
	} {
		var reads int
		tree := build(t, "", numbered(100, func(i string) match.HTTP { return match.HTTP{Cookies: []match.Field{tt.field(i)}} })...)
		got, _ := tree.Match(&match.Request{Header: counter{match.HTTPHeader{"Cookie": {"c=99; c99=1"}}, &reads}})
		if got != 99 || reads > tt.reads {
			t.Errorf("%+v: rule %d after %d readings, want rule 99 after %d", tt.field("7"), got, reads, tt.reads)
		}
	}
}

func TestExtensionsRunLast(t *testing.T) {
	var ran []string
	o := match.Options{Extensions: map[string]func(string) (match.Func, error){"Log": func(v string) (match.Func, error) {
		return func(match.Request) bool { ran = append(ran, v); return true }, nil
	}}}
	var b match.Builder[int]
	for i, zone := range []string{"other", "mine", "mine"} {
		p, _ := o.CompileHTTP(&match.HTTP{Headers: field("Zone", zone), Extension: &match.Extension{Type: "Log", Value: fmt.Sprint(i)}})
		b.Add(match.Entry[int]{Pattern: p, Rule: i})
	}
	if b.Tree().Match(&match.Request{Header: match.HTTPHeader{"Zone": {"mine"}}}); !slices.Equal(ran, []string{"1"}) {
		t.Errorf("ran %q, want only the winner's", ran)
	}
}

// Each of these requests would take hours if some step were quadratic.
func TestHugeRequests(t *testing.T) {
	const n = 100_000
	tree := build(t, "*.example.com", slices.Concat(
		[]match.HTTP{{Path: match.Path{Value: "/a/a"}}},
		numbered(50, func(i string) match.HTTP { return match.HTTP{Path: regexpPath(".*/p" + i + "/[0-9]")} }),
		numbered(50, func(i string) match.HTTP { return match.HTTP{QueryParams: field("q"+i, "1")} }),
		numbered(50, func(i string) match.HTTP { return match.HTTP{Cookies: field("c"+i, "1")} }),
	)...)
	for _, tt := range []struct {
		match.Request
		want int
	}{
		{match.Request{Path: strings.Repeat("/a", n)}, 0},
		{match.Request{Path: strings.Repeat("/%62", n) + strings.Repeat("/..", n) + "/a/a"}, 0},
		{match.Request{Path: strings.Repeat("/x", n) + strings.Repeat("/p7/", n) + "1"}, 1 + 7},
		{match.Request{Query: strings.Repeat("x=1&", n) + strings.Repeat("q6=2&", n) + "q6=1&q7=1"}, 51 + 7},
		{match.Request{Header: match.HTTPHeader{"Cookie": {strings.Repeat("c6=2;", n), "c6=1; c7=1"}}}, 101 + 7},
	} {
		tt.Host = strings.Repeat("A.", n) + "example.com"
		if got, ok := tree.Match(&tt.Request); !ok || got != tt.want {
			t.Errorf("got rule %d, %v, want %d", got, ok, tt.want)
		}
	}
}

// BenchmarkBuilder builds 100,000 entries, and then replaces ten at a time.
func BenchmarkBuilder(b *testing.B) {
	for _, hosts := range []int{1, 10_000} {
		var entries []match.Entry[int]
		for i := range 100_000 {
			p := compile(b, match.HTTP{Path: match.Path{Value: fmt.Sprint("/p", i)}})
			entries = append(entries, match.Entry[int]{Host: fmt.Sprint("h", i/10%hosts, ".example.com"), Pattern: p, Rule: i % 10})
		}
		builder := new(match.Builder[int])
		b.Run(fmt.Sprint("bulk/hosts=", hosts), func(b *testing.B) {
			for b.Loop() {
				builder = new(match.Builder[int])
				for _, e := range entries {
					builder.Add(e)
				}
			}
		})
		b.Run(fmt.Sprint("change/hosts=", hosts), func(b *testing.B) {
			for i := 0; b.Loop(); i = (i + 10) % len(entries) {
				for _, e := range entries[i : i+10] {
					builder.Delete(e)
				}
				for _, e := range entries[i : i+10] {
					builder.Add(e)
				}
				builder.Tree()
			}
		})
	}
}
