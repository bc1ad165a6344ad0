package match_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/match"
)

func TestReadings(t *testing.T) {
	for _, tt := range []struct {
		path, want  string // the readings, sorted, with spaces between them
		keepSlashes bool
	}{
		{path: "/"},
		{path: "/v1/keys:rotate/@me/~a_b/$x=1,2"},
		{path: "/caf%C3%A9/a%20b"},
		{path: "/a%252Fb"},
		{path: "/a%2Fb", want: "/a/b"},
		{path: "/%2Fa", want: "/a"},
		{path: "/.%2Fa", want: "/a"},
		{path: "/a%3Ab%40c", want: "/a:b@c"},
		{path: "/a%5Bb%3A", want: "/a%5Bb: /a[b%3A /a[b:"},
		{path: `/a\b`, want: "/a%5Cb /a/b"},
		{path: `/a\b%5Cc`, want: "/a%5Cb%5Cc /a/b%5Cc /a/b/c"},
		{path: "/a;x/b;y=1;z", want: "/a/b"},
		{path: "/;x/a", want: "/a"},
		{path: "/a%3Bx/b", want: "/a/b /a;x/b"},
		{path: "/a;x%2Fb/c", want: "/a/b/c /a/c /a;x/b/c"},
		{path: "/a/..%3B/b", want: "/b"},
		{path: "/a/;/..%3B/b", want: "/a/..%3B/b /a/b /b"},
		{path: "/café", want: "/caf%C3%A9"},
		{path: "//a", want: "/a", keepSlashes: true},
		{path: "/%2Fa", want: "//a /a", keepSlashes: true},
	} {
		readings, err := match.Options{KeepSlashes: tt.keepSlashes}.Readings(tt.path)
		slices.Sort(readings)
		if got := strings.Join(readings, " "); got != tt.want || err != nil {
			t.Errorf("%s with KeepSlashes %v: got %q, %v, want %q", tt.path, tt.keepSlashes, got, err, tt.want)
		}
	}
}

// Paths are read eight bytes at a time, so each byte is tried at each place.
func TestEveryByteIsNoticed(t *testing.T) {
	const harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_~!$&'()*+,=:@?"
	tree := match.NewBuilder[int](match.Options{}).Tree()
	for c := range 256 {
		for length := 3; length <= 24; length++ {
			for place := 2; place < length; place++ {
				spelled := []byte("/" + strings.Repeat("z", length-1))
				spelled[place] = byte(c)
				path := string(spelled)
				normal, err := match.Options{}.NormalizePath(path)
				if (err != nil) != (c < ' ' || c == 0x7f || c == '%') {
					t.Fatalf("%q: got the error %v", path, err)
				} else if err != nil {
					continue
				}
				readings, _ := match.Options{}.Readings(normal)
				if want := !strings.ContainsRune(harmless+"/.", rune(c)); (readings != nil) != want {
					t.Fatalf("%q has the readings %q", path, readings)
				}
				if _, plain := tree.MatchPlain(&match.Request{Path: path}); plain && readings != nil {
					t.Fatalf("%q has the readings %q, and yet is plain", path, readings)
				}
			}
		}
	}
}

func TestOneReadingAllocatesNothing(t *testing.T) {
	for _, path := range []string{"/a/b", "/.well-known/a%20b/caf%C3%A9", "/@me/~a=1"} {
		if n := testing.AllocsPerRun(10, func() { _, _ = match.Options{}.Readings(path) }); n > 0 {
			t.Errorf("%s: %v allocations", path, n)
		}
	}
}

func TestReadingsAreLimited(t *testing.T) {
	const mixed = `/a%2Fb\c%5Cd;e%3Bf%40/g`
	for _, tt := range []struct {
		name, path string
		refused    bool
	}{
		{"a short path with every oddity", mixed, false},
		{"a long path with few", strings.Repeat("/a%2Fb;c", 1<<13), false},
		{"a long path with every oddity", strings.Repeat(mixed, 1<<8), true},
	} {
		if _, err := (match.Options{}).Readings(tt.path); (err != nil) != tt.refused {
			t.Errorf("%s: got the error %v", tt.name, err)
		}
	}
}

func ExampleOptions_Readings() {
	readings, err := match.Options{}.Readings("/admin;v=1%2Fusers")
	fmt.Println(readings, err)
	// Output: [/admin;v=1/users /admin /admin/users] <nil>
}
