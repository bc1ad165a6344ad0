package route

import (
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/retry"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

// This file holds all that tells the five route kinds apart: their protocols,
// their matches and their actions. The rest of the package sees a routeSpec.

const (
	httpRoute = "HTTPRoute"
	grpcRoute = "GRPCRoute"
	tlsRoute  = "TLSRoute"
	tcpRoute  = "TCPRoute"
	udpRoute  = "UDPRoute"
)

// kindsByProtocol lists the route kinds that a listener can carry.
var kindsByProtocol = map[string][]string{
	"HTTP":  {httpRoute, grpcRoute},
	"HTTPS": {httpRoute, grpcRoute},
	"TLS":   {tlsRoute},
	"TCP":   {tcpRoute},
	"UDP":   {udpRoute},
}

// carriesRequests tells the kinds that route requests from those that route
// connections.
func carriesRequests(kind string) bool {
	return kind == httpRoute || kind == grpcRoute
}

// A routeSpec is a view of a route of any kind.
type routeSpec struct {
	common    *api.CommonRouteSpec
	hostnames []string
	status    *api.RouteStatus
	ruleCount int
	rule      func(i int) ruleSpec
}

// A ruleSpec is a view of a rule of any kind. It has matches of at most one type.
type ruleSpec struct {
	name      string
	http      []match.HTTP
	grpc      []match.GRPC
	addresses []match.Addresses
	filters   []api.Filter
	backends  []api.BackendRef
	timeouts  *retry.Timeouts
	retry     *retry.Policy
	session   *target.SessionPersistence
}

// The rules and matches that stand in for none.
var (
	defaultHTTPRules = []api.HTTPRule{{}}
	anyRequest       = []match.HTTP{{}}
	anyCall          = []match.GRPC{{}}
	anyConnection    = []match.Addresses{{}}
)

func specOf(object api.Object) (spec routeSpec, isRoute bool) {
	switch r := object.(type) {
	case *api.HTTPRoute:
		rules := orDefault(r.Spec.Rules, defaultHTTPRules)
		return routeSpec{&r.Spec.CommonRouteSpec, r.Spec.Hostnames, &r.Status, len(rules), func(i int) ruleSpec {
			rule := &rules[i]
			return ruleSpec{
				name: rule.Name, http: orDefault(rule.Matches, anyRequest), filters: rule.Filters, backends: rule.BackendRefs,
				timeouts: rule.Timeouts, retry: rule.Retry, session: rule.SessionPersistence,
			}
		}}, true
	case *api.GRPCRoute:
		return routeSpec{&r.Spec.CommonRouteSpec, r.Spec.Hostnames, &r.Status, len(r.Spec.Rules), func(i int) ruleSpec {
			rule := &r.Spec.Rules[i]
			return ruleSpec{
				name: rule.Name, grpc: orDefault(rule.Matches, anyCall), filters: rule.Filters, backends: rule.BackendRefs,
				timeouts: rule.Timeouts, retry: rule.Retry, session: rule.SessionPersistence,
			}
		}}, true
	case *api.TLSRoute:
		return connSpec(&r.Spec.CommonRouteSpec, r.Spec.Hostnames, &r.Status, r.Spec.Rules), true
	case *api.TCPRoute:
		return connSpec(&r.Spec.CommonRouteSpec, nil, &r.Status, r.Spec.Rules), true
	case *api.UDPRoute:
		return connSpec(&r.Spec.CommonRouteSpec, nil, &r.Status, r.Spec.Rules), true
	}
	return routeSpec{}, false
}

func connSpec(common *api.CommonRouteSpec, hostnames []string, status *api.RouteStatus, rules []api.ConnRule) routeSpec {
	return routeSpec{common, hostnames, status, len(rules), func(i int) ruleSpec {
		rule := &rules[i]
		return ruleSpec{name: rule.Name, addresses: orDefault(rule.Matches, anyConnection), backends: rule.BackendRefs}
	}}
}

func orDefault[T any](list, fallback []T) []T {
	if len(list) == 0 {
		return fallback
	}
	return list
}
