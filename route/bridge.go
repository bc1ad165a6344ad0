package route

// Package dataplane needs more of a table than callers should. This file hands that
// over through an internal package.

import (
	"github.com/routekit/routekit/route/internal/bridge"
	"github.com/routekit/routekit/route/internal/resolve"
)

func init() {
	bridge.Route = bridge.Access[Gateway, Listener, Rule, Backend]{
		Gateway: func(g *Gateway) bridge.Gateway {
			return bridge.Gateway{Parent: g.own, KeepSlashes: g.keepSlashes, AmbiguousPaths: g.ambiguousPaths}
		},
		Listeners: (*Gateway).bridgeListeners,
		Rule: func(r *Rule) bridge.Rule[Backend] {
			return bridge.Rule[Backend]{RuleSettings: &r.extras.RuleSettings, Chain: r.extras.bridge(), AnswersPreflights: r.answersPreflights()}
		},
		Backend: func(b *Backend) (*resolve.BackendSettings, bridge.Chain[Backend]) {
			return &b.extras.BackendSettings, b.extras.bridge()
		},
	}
}

func (g *Gateway) bridgeListeners() (all []bridge.Listener[Listener, Rule, Backend]) {
	if g.isZero() {
		return nil
	}
	for _, parent := range g.parents() {
		for i, l := range parent.served {
			// A listener of an assumed Gateway may have lost its place to another.
			if l == nil || l != g.port(l.Port).tcp && l != g.port(l.Port).udp && l != g.Listener(l.Port, l.Hostname) {
				continue
			}
			b := bridge.Listener[Listener, Rule, Backend]{
				Exported: l, Compiled: &parent.Listeners[i], ForcesHTTPS: l.forcesHTTPS, Requests: l.requests, Conns: l.conns,
			}
			if l.filters != nil {
				b.Chain = l.filters.bridge()
			}
			all = append(all, b)
		}
	}
	return all
}

func (c *chain) bridge() bridge.Chain[Backend] {
	b := bridge.Chain[Backend]{Filters: c.filters, AuthServers: c.authServers}
	for _, m := range c.mirrors {
		b.Mirrors = append(b.Mirrors, bridge.Mirror[Backend]{Mirror: m.Mirror, Backend: m.backend})
	}
	return b
}
