package target

import "slices"

// A DNSStrategy chooses between the DNS targets that a route asks for and
// those that its gateway asks for.
type DNSStrategy string

// The strategies. Each falls back to the Gateway's addresses.
const (
	RoutePreferred DNSStrategy = "route-preferred" // the route's targets, else the gateway's
	RouteOnly      DNSStrategy = "route-only"      // the route's
	GatewayOnly    DNSStrategy = "gateway-only"    // the gateway's
	Merge          DNSStrategy = "merge"           // the route's, then the gateway's
)

// A DNSSource says where targets came from.
type DNSSource string

// The sources of targets.
const (
	FromRoute     DNSSource = "route"         // the route's annotation
	FromGateway   DNSSource = "gateway"       // the ListenerSet's or the Gateway's annotation
	FromBoth      DNSSource = "route+gateway" // both annotations, merged
	FromAddresses DNSSource = "addresses"     // the Gateway's addresses
	FromOperator  DNSSource = "operator"      // targets that are forced on every route
)

// Pick returns the targets that s chooses, in the order given and without
// repeats, and their source. With nothing to choose from it returns nil and "".
// An empty or unknown strategy is [RoutePreferred].
func (s DNSStrategy) Pick(route, gateway, addresses []string) ([]string, DNSSource) {
	useRoute := len(route) > 0 && s != GatewayOnly
	useGateway := len(gateway) > 0 && s != RouteOnly
	switch {
	case useRoute && useGateway && s == Merge:
		return union(route, gateway), FromBoth
	case useRoute:
		return union(route), FromRoute
	case useGateway:
		return union(gateway), FromGateway
	case len(addresses) > 0:
		return union(addresses), FromAddresses
	}
	return nil, ""
}

// union joins lists into a new one, keeping the first of equal items.
func union(lists ...[]string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(s string) bool {
		repeat := seen[s]
		seen[s] = true
		return repeat
	})
}
