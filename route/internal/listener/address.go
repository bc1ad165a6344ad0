package listener

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
)

// A Gateway asks for addresses in its spec, and the caller offers some. Each request
// needs an address of its own, and the status shows only those that meet a request.

func (s *Stage) assignAddresses(p *Parent, gateway *api.Gateway) {
	if s.options.Addresses == nil {
		p.Addresses = s.normalized(spec.OrDefault(gateway.Status.Addresses, gateway.Spec.Addresses))
		return
	}
	offered, f := s.options.Addresses(gateway)
	var unmet *status.Fault
	if p.Addresses = s.normalized(offered); len(gateway.Spec.Addresses) > 0 {
		p.Addresses, unmet = meetRequests(gateway.Spec.Addresses, p.Addresses)
	}
	if len(p.Addresses) == 0 {
		p.notProgrammed = cmp.Or(unmet, status.Faultf(status.NotAssigned, "the Gateway has no address yet")).WithReason(status.AddressNotAssigned)
		unmet = cmp.Or(f, p.notProgrammed).And(unmet).WithReason(status.NotAssigned)
	}
	p.assignment = &status.Assignment{Unmet: unmet}
	switch {
	case f == nil:
	case f.Reason == status.UnsupportedAddress:
		p.notAccepted = cmp.Or(p.notAccepted, f)
	default:
		p.notProgrammed = f
	}
}

// normalized returns the addresses that have a value, each once, as a status spells them.
func (s *Stage) normalized(addresses []api.Address) (list []api.Address) {
	for _, a := range addresses {
		a.Type = typeOf(a)
		if a.Routability != nil || slices.Contains(s.options.Features, "GatewayAddressRoutability") {
			a.Routability = new(routabilityOf(a))
		}
		if a.Value != "" && !slices.ContainsFunc(list, func(b api.Address) bool { return a.Type == b.Type && sameValue(a, b) }) {
			list = append(list, a)
		}
	}
	return list
}

// meetRequests returns the offered addresses that meet a request, and a fault that
// lists the requests that are left.
func meetRequests(requests, offered []api.Address) (assigned []api.Address, unmet *status.Fault) {
	// A request that many addresses can meet must not take the only one for another.
	freedom := func(a api.Address) int {
		switch {
		case a.Value != "":
			return 0
		case routabilityOf(a) != "":
			return 1
		}
		return 2
	}
	taken := make([]bool, len(offered))
requests:
	for _, request := range slices.SortedStableFunc(slices.Values(requests), func(a, b api.Address) int { return freedom(a) - freedom(b) }) {
		for i, a := range offered {
			if !taken[i] && meets(a, request) {
				taken[i] = true
				continue requests
			}
		}
		unmet = unmet.And(status.Faultf(status.PartiallyAssigned, "no address meets the request for %s", describe(request)))
	}
	for i, a := range offered {
		if taken[i] {
			assigned = append(assigned, a)
		}
	}
	return assigned, unmet
}

func meets(a, request api.Address) bool {
	scope := routabilityOf(request)
	isReserved := strings.HasPrefix(scope, "testing.x-k8s.io/") && scope != "testing.x-k8s.io/sentinel"
	return a.Type == typeOf(request) && (request.Value == "" || sameValue(a, request)) && (scope == "" || scope == routabilityOf(a) && !isReserved)
}

// sameValue knows that an IPv6 address has many spellings.
func sameValue(a, b api.Address) bool {
	x, _ := netip.ParseAddr(a.Value)
	y, _ := netip.ParseAddr(b.Value)
	return a.Value == b.Value || x.IsValid() && x == y
}

func describe(request api.Address) string {
	text := strings.TrimSpace(typeOf(request) + " " + request.Value)
	if scope := routabilityOf(request); scope != "" {
		text += " with routability " + scope
	}
	return text
}

func typeOf(a api.Address) string { return cmp.Or(a.Type, "IPAddress") }

func routabilityOf(a api.Address) string { return *cmp.Or(a.Routability, new("")) }
