package target_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/routekit/routekit/target"
)

func TestPickDNSTargets(t *testing.T) {
	// Each key lists what is there: r for a route target, g for a gateway
	// target, a for addresses. Each value is what the strategies pick.
	strategies := []target.DNSStrategy{target.RoutePreferred, target.RouteOnly, target.GatewayOnly, target.Merge, "", "nonsense"}
	tests := map[string][6]string{
		"":    {"", "", "", "", "", ""},
		"a":   {"a", "a", "a", "a", "a", "a"},
		"g":   {"g", "", "g", "g", "g", "g"},
		"ga":  {"g", "a", "g", "g", "g", "g"},
		"r":   {"r", "r", "", "r", "r", "r"},
		"ra":  {"r", "r", "a", "r", "r", "r"},
		"rg":  {"r", "r", "g", "rg", "r", "r"},
		"rga": {"r", "r", "g", "rg", "r", "r"},
	}
	sources := map[string]target.DNSSource{"r": target.FromRoute, "g": target.FromGateway, "rg": target.FromBoth, "a": target.FromAddresses}
	for given, picks := range tests {
		twice := func(s string) []string {
			if strings.Contains(given, s) {
				return []string{s, s}
			}
			return nil
		}
		for i, s := range strategies {
			got, source := s.Pick(twice("r"), twice("g"), twice("a"))
			if want := picks[i]; strings.Join(got, "") != want || source != sources[want] {
				t.Errorf("%q with %q picks %q from %q, want %q from %q", s, given, got, source, want, sources[want])
			}
		}
	}
}

func ExampleDNSStrategy_Pick() {
	route := []string{"203.0.113.1", "198.51.100.1"}
	gateway := []string{"198.51.100.1", "198.51.100.2"}
	addresses := []string{"192.0.2.1"}

	fmt.Println(target.RoutePreferred.Pick(route, gateway, addresses))
	fmt.Println(target.Merge.Pick(route, gateway, addresses))
	fmt.Println(target.RouteOnly.Pick(nil, gateway, addresses))
	// Output:
	// [203.0.113.1 198.51.100.1] route
	// [203.0.113.1 198.51.100.1 198.51.100.2] route+gateway
	// [192.0.2.1] addresses
}
