package controller

// A route can be accepted by a listener that no request gets into, because it
// lacks a certificate, an address or its port. Such a route is not Ready.

import (
	"fmt"
	"slices"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// An entrance is the listeners through which one parent serves a route.
type entrance struct {
	gateway    *route.Gateway
	listeners  []*route.Listener
	generation int64  // of the Gateway
	backends   counts // the route's, and the listeners' auth servers
	closed     string // why a request may not get in, if so
}

func (s snapshot) entrance(r *route.Route, parent route.Parent) entrance {
	e := entrance{gateway: s.table.Gateway(parent.Gateway.Namespace, parent.Gateway.Name)}
	status, _ := s.table.Status(parent.Gateway).(*api.GatewayStatus)
	if e.gateway == nil || status == nil {
		return entrance{closed: "the Gateway is not served"}
	}
	e.generation = e.gateway.Object.Metadata.Generation
	owner := parent.Ref.Key(r.Namespace)
	e.listeners = slices.DeleteFunc(e.gateway.Listeners(), func(l *route.Listener) bool {
		return l.Parent != owner || !mayServe(l, r.Kind, parent)
	})
	for _, l := range e.listeners {
		if !l.Programmed || s.failures.of(e.gateway, l) != nil {
			e.closed = fmt.Sprintf("listener %s of %s is not programmed", l.Name, l.Parent)
		} else if l.Err() != nil {
			e.closed = fmt.Sprintf("a filter of listener %s of %s does not resolve", l.Name, l.Parent)
		}
	}
	if status.Conditions.Get("Programmed").Status != "True" {
		e.closed = fmt.Sprintf("%s is not programmed", parent.Gateway)
	}
	return e
}

func (e entrance) failsOn(fs failures) bool {
	return slices.ContainsFunc(e.listeners, func(l *route.Listener) bool { return fs.of(e.gateway, l) != nil })
}

var kindsByProtocol = map[string][]string{
	"HTTP":  {"HTTPRoute", "GRPCRoute"},
	"HTTPS": {"HTTPRoute", "GRPCRoute"},
	"TLS":   {"TLSRoute"},
	"TCP":   {"TCPRoute"},
	"UDP":   {"UDPRoute"},
}

// mayServe reports whether a request for a route can arrive at a listener.
func mayServe(l *route.Listener, kind string, parent route.Parent) bool {
	ref := parent.Ref
	return (ref.SectionName == "" || ref.SectionName == l.Name) && (ref.Port == 0 || ref.Port == l.Port) &&
		slices.Contains(kindsByProtocol[l.Protocol], kind) &&
		slices.ContainsFunc(parent.Hostnames, func(hostname string) bool {
			common, ok := match.IntersectHosts(hostname, l.Hostname)
			return ok && common == hostname
		})
}
