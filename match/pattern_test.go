package match_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/routekit/routekit/match"
)

var options = match.Options{Extensions: map[string]func(string) (match.Func, error){
	"Const":  func(v string) (match.Func, error) { return func(match.Request) bool { return v == "true" }, nil },
	"Broken": func(string) (match.Func, error) { return nil, errors.New("no good") },
	"Nil":    func(string) (match.Func, error) { return nil, nil },
}}

func compile(t testing.TB, m match.HTTP) match.Pattern {
	t.Helper()
	p, err := options.CompileHTTP(&m)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// build returns a tree whose values are the indexes of the matches.
func build(t testing.TB, host string, matches ...match.HTTP) *match.Tree[int] {
	t.Helper()
	var b match.Builder[int]
	for i, m := range matches {
		b.Add(match.Entry[int]{Host: host, Pattern: compile(t, m), Rule: i, Value: i})
	}
	return b.Tree()
}

func field(name, value string) []match.Field { return []match.Field{{Name: name, Value: value}} }

func regexpPath(expr string) match.Path {
	return match.Path{Type: match.RegularExpression, Value: expr}
}

func TestCompileErrors(t *testing.T) {
	for want, m := range map[string]match.HTTP{
		`path.type: "List" is not`:                    {Path: match.Path{Type: match.List}},
		`path.value: path "a" does not start`:         {Path: match.Path{Value: "a"}},
		`path.value: path "/%" has a broken escape`:   {Path: match.Path{Type: match.Exact, Value: "/%"}},
		`path.value: "/(?!a)" is not a regular`:       {Path: regexpPath("/(?!a)")},
		`path.value: "a)|(b" is not a regular`:        {Path: regexpPath("a)|(b")},
		`method: "G T"`:                               {Method: "G T"},
		`scheme: "ftp"`:                               {Scheme: "ftp"},
		`headers[1].name: "a b"`:                      {Headers: []match.Field{{Name: "a"}, {Name: "a b"}}},
		`headers[0].type: "PathPrefix"`:               {Headers: []match.Field{{Type: match.PathPrefix, Name: "a"}}},
		`queryParams[0].name: ""`:                     {QueryParams: field("", "a")},
		`queryParams[0].values: only type List`:       {QueryParams: []match.Field{{Name: "a", Values: []string{"1"}}}},
		`cookies[0].values: type List needs`:          {Cookies: []match.Field{{Type: match.List, Name: "a"}}},
		`cookies[0].value: "[" is not a regular`:      {Cookies: []match.Field{{Type: match.RegularExpression, Name: "a", Value: "["}}},
		`extension.type: no matcher for "CEL"`:        {Extension: &match.Extension{Type: "CEL"}},
		`extension.value: no good`:                    {Extension: &match.Extension{Type: "Broken"}},
		`extension.value: the matcher compiled it to`: {Extension: &match.Extension{Type: "Nil"}},
	} {
		if _, err := options.CompileHTTP(&m); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s...", err, want)
		}
	}
	for want, m := range map[string]match.GRPCMethod{
		"method.type: ":    {Type: match.List, Service: "a"},
		"method.service: ": {Type: match.RegularExpression, Service: "("},
		"method.method: ":  {Type: match.RegularExpression, Method: "("},
	} {
		if _, err := options.CompileGRPC(&match.GRPC{Method: &m}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s...", err, want)
		}
	}
}

func TestPatternsCompileAgainToThemselves(t *testing.T) {
	for seed := range uint64(200) {
		g := newGenerator(seed)
		r := g.rule()
		e := g.entry(t, r)
		var isHTTP bool
		r.http, isHTTP = e.Pattern.HTTP()
		grpc, isGRPC := e.Pattern.GRPC()
		if isGRPC != (r.grpc != nil) || isHTTP == isGRPC {
			t.Fatalf("%v is HTTP: %v, gRPC: %v", e.Pattern, isHTTP, isGRPC)
		}
		if isGRPC {
			r.grpc = &grpc
		}
		if order, by := e.Compare(g.entry(t, r)); order != 0 {
			t.Fatalf("%v differs from its normal form by %s", e.Pattern, by)
		}
	}
}

func TestPatternSharesNothing(t *testing.T) {
	m := match.HTTP{Headers: []match.Field{{Type: match.List, Name: "x-a", Values: []string{"1"}}, {Name: "X-A"}}}
	p := compile(t, m)
	m.Headers[0].Values[0] = "changed"
	first, _ := p.HTTP()
	first.Headers[0].Values[0] = "changed"
	want := match.HTTP{
		Path:    match.Path{Type: match.PathPrefix, Value: "/"},
		Headers: []match.Field{{Type: match.List, Name: "X-A", Values: []string{"1"}}},
	}
	if got, _ := p.HTTP(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCompareNamesTheLine(t *testing.T) {
	type entry = match.Entry[int]
	on := func(m match.HTTP) entry { return entry{Pattern: compile(t, m)} }
	call := func(service, method string, headers []match.Field) entry {
		p, _ := options.CompileGRPC(&match.GRPC{Method: &match.GRPCMethod{Service: service, Method: method}, Headers: headers})
		return entry{Pattern: p}
	}
	two := append(field("a", "1"), field("b", "1")...)
	exact := on(match.HTTP{Path: match.Path{Type: match.Exact, Value: "/a"}})
	old := &match.Origin{Created: time.Unix(1, 0), Name: "z/z"}
	for _, tt := range []struct {
		winner, loser entry
		by            match.Criterion
	}{
		{entry{Host: "a.b.c"}, entry{Host: "*.b.c"}, match.ByHostname},
		{entry{Host: "*.c"}, exact, match.ByHostname},
		{exact, on(match.HTTP{Path: regexpPath("/a|/long")}), match.ByPath},
		{on(match.HTTP{Path: regexpPath(".*")}), on(match.HTTP{Path: match.Path{Value: "/long"}}), match.ByPath},
		{on(match.HTTP{Method: "GET", Path: match.Path{Value: "/a"}}), on(match.HTTP{Headers: two, Path: match.Path{Value: "/a/"}}), match.ByMethod},
		{on(match.HTTP{Headers: two}), on(match.HTTP{Headers: append(field("a", "1"), field("A", "2")...), QueryParams: two}), match.ByHeaders},
		{on(match.HTTP{QueryParams: two[:1]}), on(match.HTTP{Cookies: two}), match.ByQueryParams},
		{on(match.HTTP{Cookies: two[:1]}), on(match.HTTP{Scheme: "http"}), match.ByCookies},
		{on(match.HTTP{Scheme: "http"}), on(match.HTTP{Extension: &match.Extension{Type: "Const"}}), match.ByScheme},
		{on(match.HTTP{Extension: &match.Extension{Type: "Const"}}), entry{Origin: old}, match.ByExtension},
		{entry{Origin: old}, entry{Origin: &match.Origin{Name: "a/a"}}, match.ByAge},
		{entry{Origin: &match.Origin{Name: "a-b/z"}, Rule: 1}, entry{Origin: &match.Origin{Name: "a/a"}}, match.ByName},
		{entry{Match: 1}, entry{Rule: 1}, match.ByRule},
		{entry{}, entry{Match: 1}, match.ByMatch},
		{call("s", "", nil), call("", "Method", two), match.ByService},
		{call("s", "M", nil), call("s", "", two), match.ByMethod},
		{call("s", "", two), call("s", "", nil), match.ByHeaders},
	} {
		order, by := tt.winner.Compare(tt.loser)
		if reverse, byReverse := tt.loser.Compare(tt.winner); order >= 0 || reverse <= 0 || by != tt.by || byReverse != by {
			t.Errorf("%v against %v: %d and %d by %s, want a win by %s", tt.winner, tt.loser, order, reverse, by, tt.by)
		}
	}
}

func TestCheckSaysWhy(t *testing.T) {
	r := &match.Request{Scheme: "http", Method: "GET", Host: "Shop:80", Path: "/a//b/c", Query: "q=%1B", Header: match.HTTPHeader{"Cookie": {"c=1"}}}
	call, _ := options.CompileGRPC(&match.GRPC{Method: &match.GRPCMethod{Service: "a"}})
	on := func(m match.HTTP) match.Entry[int] { return match.Entry[int]{Pattern: compile(t, m)} }
	for want, e := range map[string]match.Entry[int]{
		`hostname: host is "shop", not "web"`:                          {Host: "web"},
		`hostname: host "shop" is not under "*.shop"`:                  {Host: "*.shop"},
		`path: path "/a/b/c" is not under "/b"`:                        on(match.HTTP{Path: match.Path{Value: "/b/"}, Method: "PUT"}),
		`path: path is "/a/b/c", not "/a"`:                             on(match.HTTP{Path: match.Path{Type: match.Exact, Value: "/a"}}),
		`path: path is "/a/b/c", which "/a" does not match as a whole`: on(match.HTTP{Path: regexpPath("/a"), Method: "PUT"}),
		`service: path "/a/b/c" is not of the form /service/method`:    {Pattern: call},
		`method: method is "GET", not "PUT"`:                           on(match.HTTP{Method: "PUT", Headers: field("a", "1")}),
		`headers: header "X-A" is absent`:                              on(match.HTTP{Headers: field("x-a", "1")}),
		`queryParams: query parameter "q" is "\x1b", not "1"`:          on(match.HTTP{QueryParams: field("q", "1")}),
		`cookies: cookie "c" is "1", not one of ["2" "3"]`:             on(match.HTTP{Cookies: []match.Field{{Type: match.List, Name: "c", Values: []string{"2", "3"}}}}),
		`scheme: scheme is "http", not "https"`:                        on(match.HTTP{Scheme: "https"}),
		`extension: Const condition "false" does not hold`:             on(match.HTTP{Extension: &match.Extension{Type: "Const", Value: "false"}}),
	} {
		if m := new(match.Tree[int]).Check(e, r); m == nil || string(m.Condition)+": "+m.Reason != want {
			t.Errorf("got %v, want %s", m, want)
		}
	}
}

func TestEntriesWithoutNumbers(t *testing.T) {
	var b match.Builder[string]
	for _, value := range []string{"old", "new"} {
		for _, zone := range []string{"a", "b"} {
			b.Add(match.Entry[string]{Pattern: compile(t, match.HTTP{Headers: field("Zone", zone)}), Value: value + " " + zone})
		}
	}
	var got []string
	for e := range b.Tree().All() {
		got = append(got, e.Value)
	}
	if want := []string{"new a", "new b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNilTrees(t *testing.T) {
	var tree *match.Tree[int]
	var conns *match.ConnTree[int]
	_, matched := tree.Match(&match.Request{})
	_, connected := conns.Match(&match.Conn{})
	if matched || connected || len(slices.Collect(tree.All()))+len(slices.Collect(conns.All())) > 0 {
		t.Error("a nil tree is not empty")
	}
}
