package analyze_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/routekit/routekit/route/analyze"
)

// guardedRules makes rules whose paths are readings of each other, some of them guards.
func (g generator) guardedRules() []string {
	return some(2+g.IntN(4), func() string {
		path := pick(g, "{value: /}", "{value: /a}", "{value: /a}", "{value: /a/b}", "{value: /a;v}", "{value: /a;v/b}", "{value: /a%3Bv}",
			"{type: Exact, value: /a;v}", "{type: Exact, value: /a%3Bv}", "{type: RegularExpression, value: '/(a|c);v'}")
		return when("path: "+path+pick(g, "", "", "", ", method: GET", ", headers: [{name: h, value: '1'}]")) + pick(g, guarded, to("x"), to("z"))
	})
}

func TestReadingsAgreeWithBruteForce(t *testing.T) {
	t.Parallel()
	refusals := 0
	for seed := range *tables {
		g := newGenerator(seed)
		rules := g.guardedRules()
		manifests := gatewayYAML(onHTTP) + httpRoute("a", "", rules...)
		table := compileYAML(t, manifests)
		shadowed := shadowedRules(table)
		for _, start := range []string{"", "/a", "/a;v", "/a%3Bv", "/c;v"} {
			for _, rest := range []string{"", "/", "/b", "/c", "%2Fb", ";w", "/..%3B"} {
				for i := range 4 {
					req := newRequest(80, "a.test", start+rest, []string{"GET", "PUT"}[i%2], "", map[string]string{"H": fmt.Sprint(i / 2)})
					if rule := table.Gateways()[0].Match(80, &req); rule != nil && shadowed[idOf(rule)] {
						t.Fatalf("seed %d: %+v reaches rule %d, which is called shadowed:\n%s", seed, req, rule.Index, manifests)
					}
				}
			}
		}

		rules[g.IntN(len(rules))] = g.guardedRules()[0]
		edited := compileYAML(t, gatewayYAML(onHTTP)+httpRoute("a", "", rules...))
		for _, c := range analyze.Diff(table, edited).Changes {
			if !differ(c.Old, c.New) || !reflect.DeepEqual(replay(t, table, c), c.Old) || !reflect.DeepEqual(replay(t, edited, c), c.New) {
				t.Fatalf("seed %d: false witness %+v", seed, c.Request)
			}
			if c.Old.Status == 400 || c.New.Status == 400 {
				refusals++
			}
		}
		if same := analyze.Diff(table, compileYAML(t, manifests)); len(same.Changes)+len(same.Undecided) > 0 {
			t.Fatalf("seed %d: a table differs from itself: %+v", seed, same)
		}
	}
	if refusals < *tables/10 {
		t.Errorf("only %d witnesses were refused paths", refusals)
	}
}
