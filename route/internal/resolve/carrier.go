package resolve

// A carrier that fits has been merged into its route by now. This file deals with the
// references that are left. No option can make one resolve, and none is assumed to.

import (
	"net/netip"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/carrier"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
)

// strayCarrier says why a reference to a carrier is left.
func (r *resolver) strayCarrier(key api.Key) *status.Fault {
	if key.Namespace == r.route.Namespace && r.Get(key) == nil {
		return status.Faultf(status.BackendNotFound, "%s does not exist", key)
	}
	return status.Faultf(status.BackendNotFound, "%s does not fit here: it belongs %s", key, carrier.Place(key.Kind))
}

var everySource = []ConnMatch{{Source: netip.MustParsePrefix("0.0.0.0/0")}, {Source: netip.MustParsePrefix("::/0")}}

// standInForAddresses ranks a TCP or UDP rule that has nothing but such a reference.
// Without weight it stands in for rules that forward, and leaves their traffic to other
// routes. With weight it stands in for a guard, and outranks the routes without matches.
func (r *resolver) standInForAddresses(written *spec.Rule) {
	if len(written.Backends) != 1 || written.Backends[0].Group != api.GroupRoutekit ||
		r.route.Kind != spec.TCPRoute && r.route.Kind != spec.UDPRoute {
		return
	}
	if weight := written.Backends[0].Weight; weight != nil && *weight == 0 {
		r.rule.Conns = r.rule.Conns[:0]
	} else {
		r.rule.Conns = append(r.rule.Conns, everySource...)
	}
}
