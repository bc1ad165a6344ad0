package expr

import (
	"iter"
	"strconv"
	"strings"
	"testing"

	"github.com/routekit/routekit/match"
)

var request = match.Request{
	Scheme: "https", Method: "POST", Host: "Shop.Example.com.:8443", Path: "/a%2Fb",
	Query: "q=a+b&q=second&bad=%zz&flag", RemoteAddr: "[::ffff:192.0.2.7]:51000",
	Header: match.HTTPHeader{"X-Size": {"101"}, "X-Env": {"a", "b"}, "Cookie": {"tier=\"gold\"", "tier=staff; beta=1"}},
}

func mustCompile(t testing.TB, source string) match.Func {
	t.Helper()
	holds, err := Compile(source)
	if err != nil {
		t.Fatalf("Compile(%q): %v", source, err)
	}
	return holds
}

func TestEvaluate(t *testing.T) {
	for source, want := range map[string]bool{
		`request.scheme == "https" && request.method != "GET"`:          true,
		`request.method == "GET"`:                                       false,
		`request.host == "shop.example.com"`:                            true,
		`request.path == "/a%2Fb"`:                                      true,
		`request.path.matches("^/a")`:                                   true,
		`request.headers["x-size"].matches("^[0-9]{3}$")`:               true,
		`matches(request.headers["x-size"], "^[0-9]{4,}$")`:             false,
		`request.path.matches("^/a{1,2}" + "%")`:                        true,
		`!request.path.matches(request.query.missing)`:                  false,
		`!request.path.matches(dyn(size(request.path)))`:                false,
		`!request.path.matches(request.path + "(")`:                     false,
		`source.address == "192.0.2.7"`:                                 true,
		`int(request.headers["x-size"]) > 100.5`:                        true,
		`request.headers["x-env"] == "a,b"`:                             true,
		`request.headers.host.endsWith(":8443")`:                        true,
		`"X-Env" in request.headers`:                                    false,
		`size(request.headers) == 4`:                                    true,
		`request.headers.all(k, k.matches("^[a-z-]+$"))`:                true,
		`request.headers.exists(k, request.headers[k] == "a,b")`:        true,
		`request.query.q == "a b" && !has(request.query.bad)`:           true,
		`request.query == {"q": "a b", "flag": ""}`:                     true,
		`{"tier": "gold", "beta": "1"} == request.cookies`:              true,
		`request.cookies.tier in ["gold", "silver"]`:                    true,
		`dyn(1) in request.cookies`:                                     false,
		`type(request.cookies) == map`:                                  true,
		`[1,2,3,4,5,6,7,8,9,10].all(i, request.cookies.tier == "gold")`: true,

		// An error is no match, also under a negation.
		`request.headers["missing"] == "x"`:    false,
		`!(request.headers["missing"] == "x")`: false,
		`int(request.headers["x-env"]) != 0`:   false,
	} {
		if got := mustCompile(t, source)(request); got != want {
			t.Errorf("%s = %v, want %v", source, got, want)
		}
	}
}

func TestEmptyRequest(t *testing.T) {
	holds := mustCompile(t, `source.address == "" && size(request.headers) + size(request.query) + size(request.cookies) == 0`)
	if !holds(match.Request{}) {
		t.Error("the zero Request is not empty")
	}
}

func TestCompileErrors(t *testing.T) {
	for source, want := range map[string]string{
		``:                                   "Syntax error",
		`request.path`:                       "has type string, not bool",
		`dyn(true)`:                          "has type dyn, not bool",
		`request.path == 1`:                  "line 1, column 14: found no matching overload",
		"true &&\n request.url == '/'":       "line 2, column 2: no such variable; there are request.scheme",
		`request.path.matches("(")`:          "line 1, column 22",
		`request.path.matches("(abc){900}")`: `"(abc){900}" is too large`,
		"'a\n\x1b[2J":                        "Syntax error",
		strings.Repeat("(", 1000) + "1":      "recursion",
	} {
		_, err := Compile(source)
		if err == nil || !strings.Contains(err.Error(), want) || strings.ContainsAny(err.Error(), "\n\x1b") {
			t.Errorf("Compile(%.40q) = %q, want one line with %q", source, err, want)
		}
	}
}

func TestCostLimit(t *testing.T) {
	holds := mustCompile(t, `request.query.all(a, request.query.all(b, request.query.all(c, a + b + c != "")))`)
	for params, want := range map[int]bool{5: true, 100: false} {
		var r match.Request
		for i := range params {
			r.Query += "p" + strconv.Itoa(i) + "=1&"
		}
		if got := holds(r); got != want {
			t.Errorf("with %d parameters: %v, want %v", params, got, want)
		}
	}
	// No loop, but the pattern is the client's.
	holds = mustCompile(t, `request.path.matches(request.query.re)`)
	for _, tt := range []struct {
		path, pattern string
		want          bool
	}{
		{"/", strings.Repeat("b?", 10), true},
		{"/", strings.Repeat("b?", 10_000), false},
		{"/", "b{0,1000}", true},
		{"/", strings.Repeat("b{0,1000}", 3), false},
		{strings.Repeat("/", 10_000), "b{0,1000}", false},
	} {
		if got := holds(match.Request{Path: tt.path, Query: "re=" + tt.pattern}); got != tt.want {
			t.Errorf("%.40q on %d bytes: %v, want %v", tt.pattern, len(tt.path), got, tt.want)
		}
	}
}

// FuzzCompile checks that no expression makes compiling or running it panic.
func FuzzCompile(f *testing.F) {
	for _, source := range []string{
		`request.path.matches("^/[a-z]{1,3}")`, `int(request.headers["x-size"]) / 0 > 1`, `request.query.all(k, k in request.cookies)`,
		`timestamp(request.query.q) + duration("1h") > timestamp(0)`, `[request.host, source.address][1].endsWith("7") ? true : dyn(1)`,
	} {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if holds, err := Compile(source); err == nil {
			holds(request)
		} else if strings.ContainsAny(err.Error(), "\n\r\x1b") {
			t.Errorf("the error is not one plain line: %q", err)
		}
	})
}

// spy records which headers are read.
type spy struct {
	match.HTTPHeader
	read map[string]bool
}

func (s spy) Line(name string, i int) (string, bool) {
	s.read[name] = true
	return s.HTTPHeader.Line(name, i)
}

func (s spy) All() iter.Seq2[string, string] {
	s.read["all"] = true
	return s.HTTPHeader.All()
}

func TestInputIsLazy(t *testing.T) {
	r, read := request, map[string]bool{}
	r.Header = spy{request.Header.(match.HTTPHeader), read}
	holds := mustCompile(t, `"x-size" in request.headers && request.headers["x-size"].startsWith("1") && request.path.contains("a") || request.cookies.beta == "1"`)
	if !holds(r) || len(read) != 1 || !read["X-Size"] {
		t.Errorf("read %v, want a match that reads only X-Size", read)
	}
}

func BenchmarkEvaluate(b *testing.B) {
	holds := mustCompile(b, `request.method != "GET" && int(request.headers["x-size"]) > 100`)
	for b.Loop() {
		if !holds(request) {
			b.Fatal("no match")
		}
	}
}
