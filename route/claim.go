package route

import (
	"cmp"
	"iter"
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

type hostClaims map[string]map[*placement]struct{}

func (c *claims) sides(kind string) (own *hostClaims, rivals hostClaims) {
	if kind == grpcRoute {
		return &c.grpc, c.http
	}
	return &c.http, c.grpc
}

// claim enters a placement, and decides whether an older one displaces it.
func (j *job) claim(p *placement) {
	if !carriesRequests(p.route.Kind) {
		return
	}
	own, rivals := p.slot.claims.sides(p.route.Kind)
	var holder *Route
	for rival := range rivals.intersecting(p.hosts) {
		if rival.canDisplace(p) && compareRoutes(rival.route, cmp.Or(holder, p.route)) < 0 {
			holder = rival.route
		}
	}
	if holder != nil {
		p.displaced = faultf("HostnameConflict", "the older %s has one of the route's hostnames on the same listener", holder.Key)
	}

	if *own == nil {
		*own = hostClaims{}
	}
	for _, h := range p.hosts {
		if (*own)[h.effective] == nil {
			(*own)[h.effective] = map[*placement]struct{}{}
		}
		(*own)[h.effective][p] = struct{}{}
	}
	j.unsettle(p, rivals)
}

// canDisplace reports whether p, if it is the older, keeps its hosts from rival.
// Different sections of an assumed Gateway are taken to be different listeners.
func (p *placement) canDisplace(rival *placement) bool {
	apart := p.unknownSection != "" && rival.unknownSection != "" && p.unknownSection != rival.unknownSection
	return p.displaced == nil && p.holdsHosts && !apart
}

func (j *job) release(p *placement) {
	own, rivals := p.slot.claims.sides(p.route.Kind)
	for _, h := range p.hosts {
		if delete((*own)[h.effective], p); len((*own)[h.effective]) == 0 {
			delete(*own, h.effective)
		}
	}
	j.unsettle(p, rivals)
}

// unsettle schedules the routes that p may displace.
func (j *job) unsettle(p *placement, rivals hostClaims) {
	for rival := range rivals.intersecting(p.hosts) {
		if p.canDisplace(rival) && compareRoutes(p.route, rival.route) < 0 {
			j.schedule(routeStage, rival.route.Key)
		}
	}
}

// intersecting yields the placements that share a host with hosts, some of them
// more than once.
func (c hostClaims) intersecting(hosts []hostPair) iter.Seq[*placement] {
	return func(yield func(*placement) bool) {
		if len(c) == 0 {
			return
		}
		for _, h := range hosts {
			for _, host := range c.hostsMeeting(h.effective) {
				for p := range c[host] {
					if !yield(p) {
						return
					}
				}
			}
		}
	}
}

func (c hostClaims) hostsMeeting(host string) (hosts []string) {
	if host != "" && !strings.HasPrefix(host, "*") {
		return slices.AppendSeq([]string{host}, widerHosts(host))
	}
	for other := range c {
		if _, ok := match.IntersectHosts(host, other); ok {
			hosts = append(hosts, other)
		}
	}
	return hosts
}

func compareRoutes(a, b *Route) int {
	if order := compareOrigins(&a.origin, &b.origin); order != 0 {
		return order
	}
	return strings.Compare(b.Kind, a.Kind) // an HTTPRoute before its GRPCRoute namesake
}

// sortByAge puts routes in the order that settles their claims in one pass.
func (c *Compiler) sortByAge(keys []api.Key) {
	routes := make([]*Route, len(keys))
	for i, key := range keys {
		routes[i] = &Route{Key: key}
		if object := c.object(key); object != nil {
			routes[i].origin = originOf(object)
		}
	}
	slices.SortFunc(routes, compareRoutes)
	for i, r := range routes {
		keys[i] = r.Key
	}
}
