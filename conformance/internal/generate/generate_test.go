package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/routekit/routekit/conformance/internal/reference"
)

var everything = Scope{
	HTTP: true, GRPC: true, TLS: true, TCP: true, UDP: true,
	HTTPS: true, Isolation: true, Misdirected: true, Headers: true, Query: true, Methods: true,
	Choices: true, Regexps: true, Spellings: true, Guards: true,
	Cookies: true, Lists: true, Schemes: true, CEL: true, Addresses: true,
}

// A fuzzer whose requests all get 404, or meet one rule only, passes every router.
func TestTrafficReachesEveryAnswer(t *testing.T) {
	counts, total := map[string]int{}, 0
	for seed := range uint64(100) {
		c := New(rand.New(rand.NewPCG(seed, 0)), everything)
		for _, traffic := range c.Traffic {
			total++
			a := c.Gateway.Route(traffic)
			counts[fmt.Sprint("status ", a.Status)]++
			if a.Status == 400 && unguarded(c.Gateway).Route(traffic).Backend != "" {
				counts["slips past a guard"]++
			}
			if a.Backend == "" {
				continue
			}
			counts[traffic.Protocol]++
			if traffic.GRPC {
				counts["gRPC"]++
			}
			if rest := without(c.Gateway, a.Backend); rest.Route(traffic).Backend != "" {
				counts["contested"]++
			}
		}
	}
	t.Logf("of %d: %v", total, counts)
	for name, percent := range map[string]float64{
		"contested": 25, "status 404": 10, "status 400": 0.2, "status 421": 0.2, "slips past a guard": 0.2,
		"HTTP": 10, "HTTPS": 5, "gRPC": 3, "TLS": 1, "TCP": 1, "UDP": 1,
	} {
		if got := 100 * float64(counts[name]) / float64(total); got < percent {
			t.Errorf("%s: %.1f%% of the traffic, want at least %v%%", name, got, percent)
		}
	}
}

func unguarded(g reference.Gateway) *reference.Gateway {
	g.Routes = slices.Clone(g.Routes)
	for i := range g.Routes {
		g.Routes[i].Rules = slices.Clone(g.Routes[i].Rules)
		for k := range g.Routes[i].Rules {
			g.Routes[i].Rules[k].Guarded = false
		}
	}
	return &g
}

func without(g reference.Gateway, backend string) *reference.Gateway {
	g.Routes = slices.Clone(g.Routes)
	for i, r := range g.Routes {
		g.Routes[i].Rules = slices.DeleteFunc(slices.Clone(r.Rules), func(rule reference.Rule) bool {
			return fmt.Sprintf("%s/%s:%d", r.Namespace, rule.Backend.Name, rule.Backend.Port) == backend
		})
	}
	return &g
}

func TestShrinkLeavesOnlyWhatIsNeeded(t *testing.T) {
	for seed := range uint64(50) {
		c := New(rand.New(rand.NewPCG(seed, 0)), everything)
		g := &c.Gateway
		i := slices.IndexFunc(c.Traffic, func(t reference.Traffic) bool { return g.Route(t).Backend != "" })
		if i < 0 {
			continue
		}
		Shrink(g, &c.Traffic[i], func() bool { return g.Route(c.Traffic[i]).Backend != "" })
		if len(g.Listeners) != 1 || len(g.Routes) != 1 || len(g.Routes[0].Rules) != 1 || len(g.Routes[0].Rules[0].Matches) != 0 {
			t.Errorf("seed %d: one rule without matches would do, but it left %+v", seed, g)
		}
	}
}
