package route

import (
	"cmp"
	"slices"
	"strings"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
)

// An HTTPRoute and a GRPCRoute cannot share a hostname on a listener, and the
// older keeps it. A route's fate thus hangs only on older routes: compiling from
// the oldest on settles them all, and a change unsettles only newer ones.

// claims are the placements on a listener by effective hostname, displaced ones
// too, since those come back when their rival goes.
type claims struct {
	http, grpc hostClaims
}

func (c *claims) sides(kind string) (own, rivals *hostClaims) {
	if kind == grpcRoute {
		return &c.grpc, &c.http
	}
	return &c.http, &c.grpc
}

// claim enters a placement, and decides whether an older one displaces it.
func (j *job) claim(p *placement) {
	if !carriesRequests(p.route.Kind) {
		return
	}
	own, rivals := p.slot.claims.sides(p.route.Kind)
	var holder *Route
	for q := range rivals.meeting(p.hosts) {
		i := slices.IndexFunc(q.holding, func(rival *placement) bool { return rival.canDisplace(p) })
		if i >= 0 && compareRoutes(q.holding[i].route, cmp.Or(holder, p.route)) < 0 {
			holder = q.holding[i].route
		}
	}
	if holder != nil {
		p.displaced = faultf("HostnameConflict", "the older %s has one of the route's hostnames on the same listener", holder.Key)
	}
	own.add(p)
	j.unsettle(p, rivals)
}

// canDisplace reports whether p, if it is the older, keeps its hosts from rival.
// Different sections of an assumed Gateway are taken to be different listeners.
func (p *placement) canDisplace(rival *placement) bool {
	apart := p.unknownSection != "" && rival.unknownSection != "" && p.unknownSection != rival.unknownSection
	return p.holds() && !apart
}

func (p *placement) holds() bool { return p.displaced == nil && p.holdsHosts }

func (j *job) release(p *placement) {
	if !carriesRequests(p.route.Kind) {
		return
	}
	own, rivals := p.slot.claims.sides(p.route.Kind)
	own.remove(p)
	j.unsettle(p, rivals)
}

// unsettle schedules the routes that p may displace.
func (j *job) unsettle(p *placement, rivals *hostClaims) {
	if !p.holds() {
		return
	}
	for q := range rivals.meeting(p.hosts) {
		for _, list := range [...]byAge{q.holding, q.waiting} {
			newer, _ := list.search(p)
			for _, rival := range list[newer:] {
				if p.canDisplace(rival) {
					j.schedule(routeStage, rival.route.Key)
				}
			}
		}
	}
}

// An age ranks a route among its rivals.
type age struct {
	key    *api.Key
	origin match.Origin
}

func (a age) compare(b age) int {
	if order := a.origin.Compare(b.origin); order != 0 {
		return order
	}
	return strings.Compare(b.key.Kind, a.key.Kind) // an HTTPRoute before its GRPCRoute namesake
}

func compareRoutes(a, b *Route) int {
	return age{&a.Key, a.origin}.compare(age{&b.Key, b.origin})
}

// sortedByAge returns routes in the order that settles their claims in one pass.
func (c *Compiler) sortedByAge(keys []api.Key) []api.Key {
	ages := make([]age, len(keys))
	for i := range keys {
		ages[i].key = &keys[i]
		if object := c.object(keys[i]); object != nil {
			ages[i].origin = originOf(object)
		}
	}
	slices.SortFunc(ages, age.compare)
	sorted := make([]api.Key, len(keys))
	for i, a := range ages {
		sorted[i] = *a.key
	}
	return sorted
}
