package match_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/routekit/routekit/match"
)

// Each shape is a set of rules that a simpler index would have to scan. In its
// texts "#" stands for a word that differs from rule to rule.
var shapes = []struct {
	name         string
	host         string
	rule         func(word string) match.HTTP
	target, line string // of a request that only this rule takes
}{
	{"wildcard hosts", "*.#.example.com", func(string) match.HTTP { return match.HTTP{} }, "/", ""},
	{"deep paths", "", func(w string) match.HTTP {
		return match.HTTP{Path: match.Path{Value: "/a/b/c/d/e/f/g/h/" + w + "/i/j"}}
	}, "/a/b/c/d/e/f/g/h/#/i/j/k/l/m/n", ""},
	{"paths with a method", "", func(w string) match.HTTP { return match.HTTP{Path: match.Path{Value: "/" + w}, Method: "GET"} }, "/#/7", ""},
	{"header values", "", func(w string) match.HTTP { return match.HTTP{Headers: field("X-B", w)} }, "/", "X-B: #"},
	{"second header", "", func(w string) match.HTTP {
		return match.HTTP{Headers: append(field("Accept", "*/*"), field("X-B", w)...)}
	}, "/", "X-B: #"},
	{"header names", "", func(w string) match.HTTP { return match.HTTP{Headers: field("X-"+w, "1")} }, "/", "X-#: 1"},
	{"header presence", "", func(w string) match.HTTP { return match.HTTP{Headers: regexpField("X-"+w, ".+")} }, "/", "X-#: 1"},
	{"header regexps", "", func(w string) match.HTTP { return match.HTTP{Headers: regexpField("X-B", ".*"+w+"bot.*")} },
		"/", "X-B: Mozilla/5.0 (compatible; #bot/2.1; like Gecko)"},
	{"cookie names", "", func(w string) match.HTTP { return match.HTTP{Cookies: field(w, "1")} }, "/", "Cookie: a=1; #=1; b=2"},
	{"cookie presence", "", func(w string) match.HTTP { return match.HTTP{Cookies: regexpField(w, "[0-9]+")} }, "/", "Cookie: a=1; #=1; b=2"},
	{"second parameter", "", func(w string) match.HTTP {
		return match.HTTP{QueryParams: append(field("a", "1"), field("b", w)...)}
	}, "/?f%5Bx%5D=1&b=#&a=1", ""},
	{"alternations", "", func(w string) match.HTTP {
		return match.HTTP{Path: regexpPath("/(v1|beta)/(" + w + "|old-" + w + ")(/[0-9]+)?")}
	}, "/beta/#/123", ""},
	{"folded case", "", func(w string) match.HTTP { return match.HTTP{Path: regexpPath("(?i)/users/" + w + "/[a-z]+")} }, "/Users/#/Profile", ""},
	{"inner stars", "", func(w string) match.HTTP { return match.HTTP{Path: regexpPath(".*/" + w + `/.*\.png`)} }, "/static/#/img/logo.png", ""},
}

func regexpField(name, expr string) []match.Field {
	return []match.Field{{Type: match.RegularExpression, Name: name, Value: expr}}
}

// eachShape builds each shape beside a rule that takes all other requests. Request i is for rule i.
func eachShape(t testing.TB, rules int, visit func(name string, tree *match.Tree[int], requests []*http.Request)) {
	for _, shape := range shapes {
		var b match.Builder[int]
		b.Add(match.Entry[int]{Value: -1})
		var requests []*http.Request
		for i := range rules {
			word := string([]byte{'a' + byte(i%26), 'a' + byte(i/26%26), 'a' + byte(i/26/26%26), 'x'})
			fill := strings.NewReplacer("#", word).Replace
			b.Add(match.Entry[int]{Host: fill(shape.host), Pattern: compile(t, shape.rule(word)), Rule: i, Value: i})
			requests = append(requests, mustRead(t, fill(shape.target), fill("a.b.#.example.com"), "Accept: */*", fill(shape.line)))
		}
		visit(shape.name, b.Tree(), requests)
	}
}

func TestShapes(t *testing.T) {
	eachShape(t, 200, func(name string, tree *match.Tree[int], requests []*http.Request) {
		for want, r := range requests {
			var got int
			allocs := testing.AllocsPerRun(5, func() {
				req := match.FromHTTP(r)
				got, _ = tree.Match(&req)
			})
			if got != want || allocs > 0 {
				t.Fatalf("%s: rule %d with %v allocations, want rule %d with none", name, got, allocs, want)
			}
			var reads int
			req := match.FromHTTP(r)
			req.Header = counter{match.HTTPHeader(r.Header), &reads}
			if got, _ = tree.Match(&req); got != want || reads > 3 {
				t.Fatalf("%s, another server's headers: rule %d after %d readings, want rule %d after 3", name, got, reads, want)
			}
		}
	})
}

func BenchmarkShapes(b *testing.B) {
	for _, rules := range []int{10, 1000} {
		eachShape(b, rules, func(name string, tree *match.Tree[int], requests []*http.Request) {
			b.Run(fmt.Sprint(name, "/rules=", rules), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					req := match.FromHTTP(requests[i%rules])
					tree.Match(&req)
				}
			})
		})
	}
}

func BenchmarkCompileRegexp(b *testing.B) {
	for b.Loop() {
		compile(b, match.HTTP{Path: regexpPath("/svc7/v[0-9]+/items/[a-z0-9]+")})
	}
}
