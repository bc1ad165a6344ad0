// This file finds the Gateway that a question is about, and where else its host is served.

package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/routekit/routekit/conformance/internal/inspect"
	"github.com/routekit/routekit/conformance/internal/term"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
)

// gateway returns the named Gateway, or else the one that serves the question's
// host. It asks for a name only if several do so equally, with different rules.
func (q *question) gateway(table *route.Table, name string) (*route.Gateway, error) {
	gateway, err := inspect.Gateway(table, name, q.rule)
	if name != "" || err != nil && !errors.Is(err, inspect.ErrSeveralGateways) || gateway != nil && q.rule(gateway) != nil {
		return gateway, err
	}
	// Each test narrows the choice, unless no Gateway would be left. A route for
	// the host on the right port counts for more than a rule that takes any host.
	left := table.Gateways()
	for _, test := range []func(*route.Gateway) bool{
		func(g *route.Gateway) bool {
			return slices.ContainsFunc(q.listenersFor(g), func(l *route.Listener) bool { return l.Port == q.port })
		},
		func(g *route.Gateway) bool { return q.rule(g) != nil },
		func(g *route.Gateway) bool { return len(q.listenersFor(g)) > 0 },
		func(g *route.Gateway) bool { return !g.Assumed },
		func(g *route.Gateway) bool { return q.explain(g).Listener != nil },
	} {
		if slices.ContainsFunc(left, test) {
			left = slices.DeleteFunc(slices.Clone(left), func(g *route.Gateway) bool { return !test(g) })
		}
	}
	if slices.ContainsFunc(left, func(g *route.Gateway) bool { return q.rule(g) != q.rule(left[0]) }) {
		return nil, usagef("several Gateways serve this, so choose one with --gateway: %s", inspect.Names(left))
	}
	return left[0], nil
}

// listenersFor returns the listeners on which a route, or its listener, names the host.
func (q *question) listenersFor(g *route.Gateway) (listeners []*route.Listener) {
	for _, l := range g.Listeners() {
		if q.host == "" || !l.Programmed || g.Listener(l.Port, q.host) != l {
			continue
		}
		names := func(hostname string) bool {
			_, ok := match.IntersectHosts(hostname, q.host)
			return ok && hostname+l.Hostname != ""
		}
		found := false
		for e := range l.Entries() {
			found = found || names(e.Host)
		}
		for e := range l.ConnEntries() {
			found = found || names(e.Host)
		}
		if found {
			listeners = append(listeners, l)
		}
	}
	return listeners
}

// A place is a listener that has routes for a host.
type place struct {
	Gateway  string `json:"gateway"`
	Listener string `json:"listener"`
	Protocol string `json:"protocol"`
	Port     int    `json:"port"`

	host string
}

// elsewhere returns the other places that serve the host, if asked has no rule for the question.
func (q *question) elsewhere(table *route.Table, asked *route.Gateway) (places []place) {
	if q.rule(asked) != nil {
		return nil
	}
	for _, g := range table.Gateways() {
		for _, l := range q.listenersFor(g) {
			if g != asked || l.Port != q.port && !g.Assumed { // whose ports are a guess
				places = append(places, place{inspect.Name(g), l.Name, l.Protocol, l.Port, q.host})
			}
		}
	}
	return places
}

func (e *explainer) printElsewhere(places []place) {
	if len(places) > 0 {
		e.out.Break()
	}
	for _, p := range places[:min(len(places), maxNotes)] {
		e.out.Linef("Gateway %s serves %s on port %s: try %s://%s:%s/ --gateway %s",
			term.Bold.Of(p.Gateway), p.host, term.Bold.Of(p.Port), strings.ToLower(p.Protocol), p.host, p.Port, p.Gateway)
	}
	printOmitted(e.out, "", len(places))
}
