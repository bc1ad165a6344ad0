package value

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func randomExpr(r *rand.Rand, depth int) string {
	if depth == 0 {
		atoms := []string{"a", "b", "/", "/", ".", "[^/]", "[ab]", "(?i:A)", `\b`, "^", "$", ".*"}
		return atoms[r.IntN(len(atoms))]
	}
	x, y := randomExpr(r, depth-1), randomExpr(r, r.IntN(depth))
	forms := []string{x + y, x + y, x + y, "(" + x + "|" + y + ")", "(" + x + ")*", "(" + x + ")?", "(" + x + "){2}"}
	return forms[r.IntN(len(forms))]
}

// A twin is a set together with an independent test of membership.
type twin struct {
	set  *Set
	has  func(string) bool
	name string
}

func randomSet(r *rand.Rand) twin {
	paths := []string{"/", "/a", "/a/b", "/b", "/a/x"}
	path := paths[r.IntN(len(paths))]
	expr := randomExpr(r, 3)
	re := regexp.MustCompile("^(?:" + expr + ")$")
	switch r.IntN(6) {
	case 0:
		return twin{OneOf(path, "/ab"), func(v string) bool { return v == path || v == "/ab" }, "list " + path}
	case 1, 2:
		return twin{PathPrefix(path), func(v string) bool { return path == "/" || strings.HasPrefix(v+"/", path+"/") }, "prefix " + path}
	case 3:
		n := 1 + r.IntN(2)
		has := func(v string) bool { parts := strings.Split(v, "/"); return len(parts) > n && re.MatchString(parts[n]) }
		return twin{Segment(n, expr), has, fmt.Sprint("segment ", n, " ", expr)}
	}
	return twin{Regexp("/(?:" + expr + ")"), regexp.MustCompile("^/(?:" + expr + ")$").MatchString, "regexp /" + expr}
}

// shortPaths returns every path of up to five characters from a few.
func shortPaths() []string {
	paths := []string{"/"}
	for i := 0; len(paths[i]) < 5; i++ {
		for _, c := range "abAx/-" {
			paths = append(paths, paths[i]+string(c))
		}
	}
	return paths
}

func TestFindAgreesWithBruteForce(t *testing.T) {
	universe := shortPaths()
	domain := NewDomain(`/[!-~]*`, `/[!-~]*`)
	r := rand.New(rand.NewPCG(1, 1))
	var verdicts [3]int
	for range 1500 {
		twins := make([]twin, 2+r.IntN(3))
		sets, names := make([]*Set, len(twins)), make([]string, len(twins))
		for i := range twins {
			twins[i] = randomSet(r)
			sets[i], names[i] = twins[i].set, twins[i].name
		}
		wanted := 1 + r.IntN(2)
		fits := func(v string) bool {
			for i, twin := range twins {
				if twin.has(v) != (i < wanted) {
					return false
				}
			}
			return true
		}
		v, verdict := new(Finder).Find(domain, sets[:wanted], sets[wanted:])
		verdicts[verdict]++
		if verdict == Found && !fits(v) {
			t.Errorf("in %q, not in %q: found %q, which does not fit", names[:wanted], names[wanted:], v)
		}
		if verdict == None {
			if i := slices.IndexFunc(universe, fits); i >= 0 {
				t.Errorf("in %q, not in %q: found none, but %q fits", names[:wanted], names[wanted:], universe[i])
			}
		}
	}
	if verdicts[Found] < 300 || verdicts[None] < 300 || verdicts[Undecided] > 0 {
		t.Errorf("none, found, undecided = %v", verdicts)
	}
}

func TestFindAddressAgreesWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	addr := func(n int) netip.Addr { return netip.AddrFrom4([4]byte{255, 255, 255, byte(240 + n)}) }
	for range 2000 {
		networks := make([]netip.Prefix, 2+r.IntN(6))
		sets := make([]*Set, len(networks))
		for i := range networks {
			networks[i] = netip.PrefixFrom(addr(r.IntN(16)), 28+r.IntN(5))
			sets[i] = Addresses(networks[i])
		}
		var fitting []string
		for n := range 16 {
			has := func(p netip.Prefix) bool { return p.Contains(addr(n)) }
			if has(networks[0]) && !slices.ContainsFunc(networks[1:], has) {
				fitting = append(fitting, addr(n).String())
			}
		}
		v, verdict := new(Finder).Find(nil, sets[:1], sets[1:])
		if (verdict == Found) != (fitting != nil) || verdict == Found && !slices.Contains(fitting, v) {
			t.Fatalf("%v: got %q (%d), want one of %q", networks, v, verdict, fitting)
		}
	}
}

func TestFindBeyondASCII(t *testing.T) {
	domain := NewDomain(`[ -~]*`, `(?s).*`)
	tests := []struct {
		in, out string
		want    Verdict
	}{
		{`(?i)k`, `[kK]`, Undecided}, // the Kelvin sign fits, and is not plain
		{`(?i)k`, `[kK\x{212A}]`, None},
		{`(?s).`, `.`, Undecided},
		{`\pL`, `\pL|\d`, None},
		{`[ab]*a[ab]{14}`, `[ab]*a[ab]{14}|c`, Undecided}, // too many states
	}
	for _, tt := range tests {
		if v, got := new(Finder).Find(domain, []*Set{Regexp(tt.in)}, []*Set{Regexp(tt.out)}); got != tt.want {
			t.Errorf("in %s, not in %s: got %q (%d), want %d", tt.in, tt.out, v, got, tt.want)
		}
	}
}

func TestSegments(t *testing.T) {
	for want, sets := range map[string][]*Set{
		"":      {PathPrefix("/"), Regexp(`/a.*`), Regexp(`/a/x|/b/x`), Segment(1, "a")},
		"a":     {PathPrefix("/a/"), OneOf("/a"), Regexp(`^/a$`), Regexp(`/a/b/?c`)},
		"a b":   {PathPrefix("/a/b"), Regexp(`/a/b/.*`)},
		"/ /":   {Regexp(`(?i)/a/b`), Regexp(`/[^/]+/v\d`)},
		"/ b /": {Regexp(`/[a-z]+/b/x?`)},
	} {
		for _, s := range sets {
			if got := strings.Join(s.Segments(), " "); got != want {
				t.Errorf("segments of %q%q = %q, want %q", s.text, s.values, got, want)
			}
		}
	}
}

func TestSegmentsHoldForEveryMember(t *testing.T) {
	r, paths, checked := rand.New(rand.NewPCG(3, 3)), shortPaths(), 0
	for range 300 {
		twin := randomSet(r)
		want := twin.set.Segments()
		for _, path := range paths {
			if len(want) == 0 || !twin.has(path) {
				continue
			}
			checked++
			got := strings.Split(path, "/")[1:]
			if !slices.EqualFunc(got[:min(len(got), len(want))], want, func(g, w string) bool { return g == w || w == AnySegment }) {
				t.Fatalf("%s has %q, which does not start with the segments %q", twin.name, path, want)
			}
		}
	}
	if checked < 1000 {
		t.Errorf("only %d members were checked", checked)
	}
}
