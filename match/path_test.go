package match_test

import (
	"strings"
	"testing"

	"github.com/routekit/routekit/match"
)

const refused = "400"

var pathTests = []struct{ path, want, wantKept string }{
	{path: "", want: "/"},
	{path: "/", want: "/"},
	{path: "/a/b.c/", want: "/a/b.c/"},
	{path: "/.well-known/...x/..x/x../...", want: "/.well-known/...x/..x/x../..."},
	{path: "/%61%2d%2E%5f%7E%30", want: "/a-._~0"},
	{path: "/a%2fb%c3%a9%20", want: "/a%2Fb%C3%A9%20"},
	{path: "/%252e%252e/a", want: "/%252e%252e/a"},
	{path: "/a|b/é", want: "/a|b/é"},
	{path: "//a///b//", want: "/a/b/", wantKept: "//a///b//"},
	{path: "/a//../b", want: "/b", wantKept: "/a/b"},
	{path: "/a/./b/../c", want: "/a/c"},
	{path: "/a/b/..", want: "/a/"},
	{path: "/a/.", want: "/a/"},
	{path: "/../../a", want: "/a"},
	{path: "/a/%2e%2E/b", want: "/b"},
	{path: "/a%2Fb/../c", want: "/c"},
	{path: "/a..%2F..b;x=..", want: "/a..%2F..b;x=.."},
	{path: "/a/.%2Fb", want: "/a/.%2Fb"},
	{path: "/a/..%2Fb", want: refused},
	{path: "/a%2f../b", want: refused},
	{path: "/a%5c%2e.%5cb", want: refused},
	{path: `/a/..\b`, want: refused},
	{path: `/a\..`, want: refused},
	{path: "/a/..;x/b", want: refused},
	{path: "/a/%2e%2e;/b", want: refused},
	{path: "/a%", want: refused},
	{path: "/a%2", want: refused},
	{path: "/a%2/b", want: refused},
	{path: "/a%zz/..", want: refused},
	{path: "/%%32%46", want: refused},
	{path: "/a\r\nb", want: refused},
	{path: "a", want: refused},
	{path: "*", want: refused},
}

func TestNormalizePath(t *testing.T) {
	for _, tt := range pathTests {
		for _, keep := range []bool{false, true} {
			want := tt.want
			if keep && tt.wantKept != "" {
				want = tt.wantKept
			}
			got, err := match.Options{KeepSlashes: keep}.NormalizePath(tt.path)
			if err != nil {
				got = refused
			}
			if got != want {
				t.Errorf("%q with KeepSlashes %v: got %q (%v), want %q", tt.path, keep, got, err, want)
			}
		}
	}
}

func TestPathErrorIsShort(t *testing.T) {
	_, err := match.Options{}.NormalizePath(strings.Repeat("/a", 10_000) + "%")
	if err == nil || len(err.Error()) > 300 || !strings.HasSuffix(err.Error(), "has a broken escape") {
		t.Errorf("got %.400v", err)
	}
}

func FuzzNormalizePath(f *testing.F) {
	for _, tt := range pathTests {
		f.Add(tt.path, tt.wantKept != "")
	}
	f.Fuzz(func(t *testing.T, path string, keep bool) {
		o := match.Options{KeepSlashes: keep}
		got, err := o.NormalizePath(path)
		if want, ok := brutePath(path, keep); got != want || ok != (err == nil) {
			t.Fatalf("%q: got %q, %v, want %q, %v", path, got, err, want, ok)
		}
		if again, errAgain := o.NormalizePath(got); err == nil && (again != got || errAgain != nil) {
			t.Fatalf("%q becomes %q, and then %q, %v", path, got, again, errAgain)
		}
	})
}
