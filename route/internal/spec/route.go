package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/retry"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

// This file holds all that tells the five route kinds apart: the protocols that
// carry them, their matches and their actions.

// The route kinds.
const (
	HTTPRoute = "HTTPRoute"
	GRPCRoute = "GRPCRoute"
	TLSRoute  = "TLSRoute"
	TCPRoute  = "TCPRoute"
	UDPRoute  = "UDPRoute"
)

var kindsByProtocol = map[string][]string{
	"HTTP":  {HTTPRoute, GRPCRoute},
	"HTTPS": {HTTPRoute, GRPCRoute},
	"TLS":   {TLSRoute},
	"TCP":   {TCPRoute},
	"UDP":   {UDPRoute},
}

// KindsFor returns the route kinds that a listener's protocol can carry, or nil
// for an unknown protocol. The caller must not change the list.
func KindsFor(protocol string) []string { return kindsByProtocol[protocol] }

// CarriesRequests tells the kinds that route requests from those that route
// connections.
func CarriesRequests(kind string) bool {
	return kind == HTTPRoute || kind == GRPCRoute
}

// A Route is a view of a route of any kind.
type Route struct {
	api.Key
	*api.CommonRouteSpec
	Object    api.Object
	Hostnames []string
	Status    *api.RouteStatus
	RuleCount int
	Rule      func(i int) Rule
}

// A Rule is a view of a rule of any kind. It has matches of exactly one type.
type Rule struct {
	Name      string
	HTTP      []match.HTTP
	GRPC      []match.GRPC
	Addresses []match.Addresses
	Filters   []api.Filter
	Backends  []api.BackendRef
	Timeouts  *retry.Timeouts
	Retry     *retry.Policy
	Session   *target.SessionPersistence
}

// The rules and matches that stand in for none.
var (
	defaultHTTPRules = []api.HTTPRule{{}}
	anyRequest       = []match.HTTP{{}}
	anyCall          = []match.GRPC{{}}
	anyConnection    = []match.Addresses{{}}
)

// IsRoute reports whether object is of one of the five route kinds.
func IsRoute(object api.Object) bool {
	switch object.(type) {
	case *api.HTTPRoute, *api.GRPCRoute, *api.TLSRoute, *api.TCPRoute, *api.UDPRoute:
		return true
	}
	return false
}

// RouteOf returns the view of a route, or the zero Route for any other object.
func RouteOf(object api.Object) Route {
	switch r := object.(type) {
	case *api.HTTPRoute:
		rules := OrDefault(r.Spec.Rules, defaultHTTPRules)
		return Route{r.Key(), &r.Spec.CommonRouteSpec, r, r.Spec.Hostnames, &r.Status, len(rules), func(i int) Rule {
			rule := &rules[i]
			return Rule{
				Name: rule.Name, HTTP: OrDefault(rule.Matches, anyRequest), Filters: rule.Filters, Backends: rule.BackendRefs,
				Timeouts: rule.Timeouts, Retry: rule.Retry, Session: rule.SessionPersistence,
			}
		}}
	case *api.GRPCRoute:
		return Route{r.Key(), &r.Spec.CommonRouteSpec, r, r.Spec.Hostnames, &r.Status, len(r.Spec.Rules), func(i int) Rule {
			rule := &r.Spec.Rules[i]
			return Rule{
				Name: rule.Name, GRPC: OrDefault(rule.Matches, anyCall), Filters: rule.Filters, Backends: rule.BackendRefs,
				Timeouts: rule.Timeouts, Retry: rule.Retry, Session: rule.SessionPersistence,
			}
		}}
	case *api.TLSRoute:
		return connRoute(r, &r.Spec.CommonRouteSpec, r.Spec.Hostnames, &r.Status, r.Spec.Rules)
	case *api.TCPRoute:
		return connRoute(r, &r.Spec.CommonRouteSpec, nil, &r.Status, r.Spec.Rules)
	case *api.UDPRoute:
		return connRoute(r, &r.Spec.CommonRouteSpec, nil, &r.Status, r.Spec.Rules)
	}
	return Route{}
}

func connRoute(object api.Object, common *api.CommonRouteSpec, hostnames []string, status *api.RouteStatus, rules []api.ConnRule) Route {
	return Route{object.Key(), common, object, hostnames, status, len(rules), func(i int) Rule {
		rule := &rules[i]
		return Rule{Name: rule.Name, Addresses: OrDefault(rule.Matches, anyConnection), Backends: rule.BackendRefs}
	}}
}

// AssumedPort guesses the port on which a TLS, TCP or UDP route reaches a Gateway
// that is missing.
func (r *Route) AssumedPort(ref api.ParentRef) int {
	port := 443
	if r.Kind != TLSRoute && r.RuleCount > 0 && len(r.Rule(0).Backends) > 0 {
		port = r.Rule(0).Backends[0].Port
	}
	return cmp.Or(ref.Port, port)
}

// SessionIdentity names rule i in session tokens. A named rule keeps its sessions
// when it moves within its route.
func (r *Route) SessionIdentity(i int) string {
	return fmt.Sprintf("%s/%s", r.Key, cmp.Or(r.Rule(i).Name, "#"+strconv.Itoa(i)))
}

// MayGuard reports whether a rule has a filter that may keep requests out.
func (r *Rule) MayGuard() bool {
	guards := func(f api.Filter) bool { return f.ExternalAuth != nil || f.ExtensionRef != nil }
	return slices.ContainsFunc(r.Filters, guards) ||
		slices.ContainsFunc(r.Backends, func(b api.BackendRef) bool { return slices.ContainsFunc(b.Filters, guards) })
}

// Selects reports whether a reference to a parent includes its listener with that
// name and port.
func Selects(ref api.ParentRef, name string, port int) bool {
	return (ref.SectionName == "" || ref.SectionName == name) && (ref.Port == 0 || ref.Port == port)
}

// OrDefault returns list, or fallback if list is empty.
func OrDefault[T any](list, fallback []T) []T {
	if len(list) == 0 {
		return fallback
	}
	return list
}
