package match_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/routekit/routekit/match"
)

func TestChangedHostnames(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	paths := []match.Path{{Value: "/a"}, {Type: match.Exact, Value: "/b"}, {Type: match.RegularExpression, Value: "/c.*"}}
	var b match.Builder[int]
	var old *match.Tree[int]
	for round := range 300 {
		touched := map[string]bool{}
		for range rng.IntN(4) {
			host := []string{"", fmt.Sprintf("*.w%d", rng.IntN(3)), fmt.Sprintf("h%d", rng.IntN(60))}[min(rng.IntN(9), 2)]
			pattern, _ := match.Options{}.CompileHTTP(&match.HTTP{Path: paths[rng.IntN(len(paths))]})
			entry := match.Entry[int]{Host: host, Pattern: pattern, Rule: rng.IntN(3), Value: round}
			if has := slices.Collect(old.Under(host)); len(has) > 0 && rng.IntN(2) == 0 {
				b.Delete(has[rng.IntN(len(has))])
			} else {
				b.Add(entry)
			}
			touched[host] = true
		}
		tree := b.Tree()
		if got, want := slices.Sorted(slices.Values(tree.ChangedHostnames(old))), slices.Sorted(maps.Keys(touched)); !slices.Equal(got, want) {
			t.Fatalf("round %d: changed %q, want %q", round, got, want)
		}
		byHost := map[string][]match.Entry[int]{}
		for e := range tree.All() {
			byHost[e.Host] = append(byHost[e.Host], e)
		}
		for host := range touched {
			if got := slices.Collect(tree.Under(host)); !slices.Equal(got, byHost[host]) {
				t.Fatalf("round %d: under %q are %v, want %v", round, host, got, byHost[host])
			}
		}
		old = tree
	}
}
