package route

import (
	"cmp"
	"slices"

	"github.com/routekit/routekit/route/api"
)

// serve gives a new Gateway its listeners. Their trees follow in publishParent.
func (g *Gateway) serve(parents []*parent) {
	for _, p := range parents {
		for _, l := range p.listeners {
			if l.unsupported != nil || l.conflict != nil {
				continue
			}
			listener := &Listener{
				Parent: p.key, Name: l.spec.Name, Port: l.spec.Port, Protocol: l.spec.Protocol, Hostname: l.hostname(), Spec: l.spec,
				Passthrough: l.passthrough(), Programmed: l.outage() == nil,
				tls: l.tls, forceTLS: p.forceTLS.or(parents[0].forceTLS.or(false)), assumed: l.assumed,
			}
			g.listeners = append(g.listeners, listener)
			l.position, l.slot.changed = len(g.listeners), true
		}
	}
	g.indexPorts()
}

// publishParent puts the changed trees of a Gateway's or ListenerSet's listeners
// into the table, and reports its status.
func (j *job) publishParent() {
	p := j.parents[j.key]
	if p == nil {
		return
	}
	for _, l := range p.listeners {
		if l.slot.changed && l.position > 0 && l.outage() == nil {
			place := &j.editGateway(p.gateway).listeners[l.position-1]
			listener := **place
			listener.requests, listener.conns = l.slot.requests.Tree(), l.slot.conns.Tree()
			listener.absences = l.slot.absences.Snapshot()
			*place = &listener
		}
		l.slot.changed = false
	}
	j.report(p.key, p.object, p.status())
}

// editGateway returns the draft's Gateway, copied if a table shares it.
func (c *Compiler) editGateway(key api.Key) *Gateway {
	g := c.draft.gateways.Get(key)
	if g == c.last.gateways.Get(key) {
		g = new(*g)
		g.listeners = slices.Clone(g.listeners)
		c.draft.gateways.Set(key, g)
	}
	return g
}

func (p *parent) status() api.Status {
	c := conditionsOf(p.object)
	if partly := p.anyFail((*listenerState).rejection); p.rejected == nil && partly != nil {
		c.warns(accepted, partly)
	} else {
		c.holds(accepted, p.rejected)
	}
	c.holds(programmed, p.unprogrammed)

	var listeners []api.ListenerStatus
	for _, l := range p.listeners {
		listeners = append(listeners, l.status(p))
	}
	gateway, ok := p.object.(*api.Gateway)
	if !ok {
		return &api.ListenerSetStatus{Conditions: c.list, Listeners: listeners}
	}

	ofListeners := p.anyFail(func(l *listenerState) *fault { return l.unresolved })
	c.holds(resolvedRefs, cmp.Or(p.unresolved, ofListeners.as("ListenersNotResolved")))
	if scope := gateway.Spec.DefaultScope; scope == "All" {
		c.add("DefaultGateway", "True", "DefaultGateway", "the default scope is "+scope)
	}
	if allowsInsecureClients(gateway) {
		c.add("InsecureFrontendValidationMode", "True", "ConfigurationChanged", "clients need no valid certificate")
	}
	return &api.GatewayStatus{Addresses: p.addresses, Conditions: c.list, Listeners: listeners, AttachedListenerSets: new(p.attachedSets)}
}
