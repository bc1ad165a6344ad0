package attach

import (
	"slices"
	"strings"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
)

// An HTTPRoute and a GRPCRoute cannot share a hostname on a listener, and the older
// keeps it. A route's fate therefore depends only on older routes. Attaching routes
// from the oldest on settles them all in one pass, and when a route comes or goes,
// only newer routes need to be attached again. With Options.ShareHostnames there is
// no conflict, and nothing is claimed.

// An Age ranks a route among its rivals.
type Age struct {
	Key    *api.Key
	Origin *match.Origin
}

// Compare puts the older route first.
func (a Age) Compare(b Age) int {
	if order := a.Origin.Compare(*b.Origin); order != 0 {
		return order
	}
	return strings.Compare(b.Key.Kind, a.Key.Kind) // an HTTPRoute before its GRPCRoute namesake
}

// claims are the placements on one listener. Displaced ones are among them, since
// those come back when their rival goes.
type claims struct {
	http, grpc hostnameIndex
}

func (c *claims) sides(p *Placement) (own, rivals *hostnameIndex) {
	if p.age.Key.Kind == spec.GRPCRoute {
		return &c.grpc, &c.http
	}
	return &c.http, &c.grpc
}

func (s *Stage) mayConflict(p *Placement) bool {
	return !s.options.ShareHostnames && spec.CarriesRequests(p.age.Key.Kind)
}

// claim enters a placement, and decides whether an older one displaces it.
func (s *Stage) claim(p *Placement) {
	if !s.mayConflict(p) {
		return
	}
	c := s.claims[p.Listener]
	if c == nil {
		c = new(claims)
		s.claims[p.Listener] = c
	}
	own, rivals := c.sides(p)
	oldest := p
	for group := range rivals.overlapping(p.Hostnames) {
		i := slices.IndexFunc(group.holding, func(rival *Placement) bool { return rival.canDisplace(p) })
		if i >= 0 && olderFirst(group.holding[i], oldest) < 0 {
			oldest = group.holding[i]
		}
	}
	if oldest != p {
		p.Displaced = status.Faultf(status.HostnameConflict, "the older %s has one of the route's hostnames on the same listener", *oldest.age.Key)
	}
	own.add(p)
	s.requeueConflicts(p, rivals)
}

// Detach gives up the hostnames that a route's placements claimed.
func (s *Stage) Detach(placements []*Placement) {
	for _, p := range placements {
		if !s.mayConflict(p) {
			return
		}
		own, rivals := s.claims[p.Listener].sides(p)
		own.remove(p)
		s.requeueConflicts(p, rivals)
		if len(own.all)+len(rivals.all) == 0 {
			delete(s.claims, p.Listener)
		}
	}
}

// canDisplace reports whether p, if it is the older, keeps its hostnames from rival.
// Different sections of an assumed Gateway are taken to be different listeners.
func (p *Placement) canDisplace(rival *Placement) bool {
	apart := p.unknownSection != "" && rival.unknownSection != "" && p.unknownSection != rival.unknownSection
	return p.holds() && !apart
}

func (p *Placement) holds() bool { return p.Displaced == nil && p.holdsHostnames }

// requeueConflicts has the newer routes that p may displace attached again.
func (s *Stage) requeueConflicts(p *Placement, rivals *hostnameIndex) {
	if !p.holds() {
		return
	}
	for group := range rivals.overlapping(p.Hostnames) {
		for _, list := range [...]byAge{group.holding, group.waiting} {
			newer, _ := list.search(p)
			for _, rival := range list[newer:] {
				if p.canDisplace(rival) {
					s.options.Requeue(*rival.age.Key)
				}
			}
		}
	}
}
