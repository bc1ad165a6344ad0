package match_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/routekit/routekit/match"
)

func ExampleBudget() {
	options := match.Options{Budget: new(match.Budget)}
	costly := match.HTTP{Path: match.Path{Type: match.RegularExpression, Value: `.*a.{50}`}}
	for range 2 {
		_, err := options.CompileHTTP(&costly)
		fmt.Println(err)
	}
	// Output:
	// <nil>
	// path.value: over the match budget: it costs 676500 steps for a request on top of the 676500 that the route has spent, and a route's limit is 1000000
}

func TestRefusedRuleIsRefunded(t *testing.T) {
	budget := new(match.Budget)
	o, costly := match.Options{Budget: budget}, match.HTTP{Path: regexpPath(`.*a.{50}`)}
	for rule := range 2 {
		budget.StartRule(false)
		_, first := o.CompileHTTP(&costly)
		_, second := o.CompileGRPC(&match.GRPC{Method: &match.GRPCMethod{Type: match.RegularExpression, Service: costly.Path.Value}})
		if first != nil || second == nil {
			t.Errorf("rule %d: %v and %v, want only its second match refused", rule, first, second)
		}
	}
}

// The index files this match under each of its words and each of its hostnames.
func TestMatchIsTriedOnce(t *testing.T) {
	runs, hosts := 0, []string{"a.b.example", "*.b.example", "*.example"}
	o := match.Options{Budget: &match.Budget{Hostnames: hosts}, Extensions: map[string]func(string) (match.Func, error){
		"Count": func(string) (match.Func, error) { return func(match.Request) bool { runs++; return false }, nil },
	}}
	var b match.Builder[int]
	const rules = 6
	for rule := range rules {
		p, err := o.CompileHTTP(&match.HTTP{Path: regexpPath(".*(red|green|blue).*"), Extension: &match.Extension{Type: "Count"}})
		if err != nil {
			t.Fatal(err)
		}
		for _, host := range hosts {
			b.Add(match.Entry[int]{Host: host, Pattern: p, Rule: rule})
		}
	}
	if b.Tree().Match(&match.Request{Host: hosts[0], Path: "/red/green/blue"}); runs != rules {
		t.Errorf("%d runs for %d rules", runs, rules)
	}
}

func TestCheckNamesAValueThatIsTooLong(t *testing.T) {
	e := match.Entry[int]{Pattern: compile(t, match.HTTP{Path: regexpPath(`.*a.{50}`)})}
	var tree *match.Tree[int]
	if m := tree.Check(e, &match.Request{Path: "/" + strings.Repeat("a", 1<<20)}); m == nil || !strings.Contains(m.Reason, "ran out of its match budget") {
		t.Errorf("got %+v", m)
	}
}
