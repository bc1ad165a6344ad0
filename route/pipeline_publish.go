package route

import (
	"slices"
	"sync"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/listener"
	"github.com/routekit/routekit/route/internal/store"
)

// A table never changes, so a listener whose routes have changed is built anew, and
// so is its Gateway. The new Gateway shares all other listeners and ports with the old
// one, so the cost does not depend on how many ListenerSets it has.

// A publishedParent is a Gateway or ListenerSet as a table holds it.
type publishedParent struct {
	*listener.Parent
	served []*Listener // by index in the spec; nil for one that takes no traffic
}

// A gatewayDraft collects the parents of one Gateway, and their listeners by port.
type gatewayDraft struct {
	parents incr.Map[api.Key, *publishedParent]
	ports   map[int]*portDraft
	changed map[int]struct{} // the ports that differ from those in table
	table   portTable
}

// A portDraft finds listeners by hostname. A connection tree does that, and takes
// changes one at a time.
type portDraft struct {
	byHost, tcp, udp match.ConnBuilder[*Listener]
	listeners, named int // how many there are, and how many of them have a hostname
}

// publishParent builds the changed listeners of a Gateway or ListenerSet, and
// reports its status.
func (p *pipeline) publishParent(r *store.Reader, key api.Key) {
	parent, old := p.listeners.Merged.Peek(key), p.published[key]
	if old != nil && old.Parent != parent {
		p.editDraft(old.Gateway).remove(old)
		delete(p.published, key)
		old = nil
	}
	if old == nil {
		p.policies.Uses.Set(key, parent.Uses())
	}
	if parent == nil {
		p.report(key, nil, nil)
		return
	}

	draft, next := p.editDraft(parent.Gateway), &publishedParent{parent, make([]*Listener, len(parent.Listeners))}
	admitted := p.attach.Parents.Peek(key).Listeners
	for i := range parent.Listeners {
		routes, policies := p.routesOn[&admitted[i]], p.policiesOnListener(key, i)
		switch {
		case !parent.TakesTraffic() || !parent.Listeners[i].HoldsHostname():
		case old != nil && !routes.changed && old.served[i].policies == policies:
			next.served[i] = old.served[i]
		default:
			next.served[i] = newListener(parent, &parent.Listeners[i], routes)
			next.served[i].policies = policies
			draft.setListener(next, i, old == nil)
		}
		routes.changed = false
	}
	p.published[key] = next
	draft.parents.Set(key, next)
	p.report(key, parent.Object, p.listeners.Status(r, parent, func(i int) int { return p.routesOn[&admitted[i]].attached }))
}

func newListener(parent *listener.Parent, compiled *listener.Listener, routes *listenerRoutes) *Listener {
	written := compiled.Spec
	l := &Listener{
		Parent: parent.Key, Name: written.Name, Port: written.Port, Protocol: written.Protocol, Hostname: compiled.Hostname, Spec: written,
		Passthrough: compiled.Passthrough(), Programmed: compiled.NotProgrammed() == nil,
		tls: compiled.TLS, forcesHTTPS: parent.ForcesHTTPS, assumed: compiled.Assumed,
		filters: newListenerFilters(parent.Key, compiled.Filters),
	}
	if l.Programmed {
		l.requests, l.conns, l.excluded = routes.requests.Tree(), routes.conns.Tree(), routes.excluded.Snapshot()
	}
	return l
}

// editDraft returns the draft of a Gateway, which is then due to be published.
func (p *pipeline) editDraft(gateway api.Key) *gatewayDraft {
	if p.drafts[gateway] == nil {
		p.drafts[gateway] = &gatewayDraft{ports: map[int]*portDraft{}}
	}
	p.stages.publishGateway.Schedule(gateway)
	return p.drafts[gateway]
}

func (d *gatewayDraft) setListener(parent *publishedParent, i int, isNew bool) {
	port, tree, entry := d.editPort(parent, i)
	if tree.Add(entry); isNew {
		port.count(entry.Value, +1)
	}
}

func (d *gatewayDraft) remove(parent *publishedParent) {
	d.parents.Delete(parent.Key)
	for i, l := range parent.served {
		if l != nil {
			port, tree, entry := d.editPort(parent, i)
			tree.Delete(entry)
			port.count(l, -1)
		}
	}
}

// editPort returns the place of a parent's listener.
func (d *gatewayDraft) editPort(parent *publishedParent, i int) (*portDraft, *match.ConnBuilder[*Listener], match.ConnEntry[*Listener]) {
	l := parent.served[i]
	if d.ports[l.Port] == nil {
		d.ports[l.Port] = new(portDraft)
	}
	if d.changed == nil {
		d.changed = map[int]struct{}{}
	}
	d.changed[l.Port] = struct{}{}

	// Only an assumed Gateway has listeners that want the place of another. Its
	// name ranks it after the real ones, and of its own the later listener wins.
	entry := match.ConnEntry[*Listener]{Host: l.Hostname, Origin: &match.Origin{Name: parent.Key.String()}, Match: -i, Value: l}
	if parent.Assumed {
		entry.Origin.Name = "~"
	}
	port := d.ports[l.Port]
	switch l.Protocol {
	case "TCP":
		return port, &port.tcp, entry
	case "UDP":
		return port, &port.udp, entry
	}
	return port, &port.byHost, entry
}

func (d *portDraft) count(l *Listener, delta int) {
	if d.listeners += delta; l.Hostname != "" {
		d.named += delta
	}
}

func (d *portDraft) port() *port {
	p, anyHost := &port{byHost: d.byHost.Tree()}, new(match.Conn)
	p.tcp, _ = d.tcp.Tree().Match(anyHost)
	p.udp, _ = d.udp.Tree().Match(anyHost)
	if d.named == 0 {
		p.only, _ = p.byHost.Match(anyHost)
	}
	return p
}

// publishGateway builds a Gateway from its draft.
func (p *pipeline) publishGateway(_ *store.Reader, key api.Key) {
	d := p.drafts[key]
	for number := range d.changed {
		if port := d.ports[number]; port.listeners > 0 {
			d.table.set(number, port.port())
		} else {
			d.table.set(number, nil)
			delete(d.ports, number)
		}
	}
	if d.changed = nil; d.parents.Len() == 0 {
		delete(p.drafts, key)
	}

	own := d.parents.Get(key)
	if own == nil || !own.IsGateway() {
		p.gateways.Delete(key)
		return
	}
	parents := d.parents.Snapshot()
	p.gateways.Set(key, &Gateway{
		Key: key, Object: own.Object.(*api.Gateway), Addresses: own.Addresses, Assumed: own.Assumed,
		ports: d.table, own: own.Parent, keepSlashes: p.options.rules.Match.KeepSlashes, ambiguousPaths: p.options.ambiguousPaths,
		parents: sync.OnceValue(func() []*publishedParent {
			return slices.SortedFunc(parents.Values(), func(a, b *publishedParent) int { return a.Compare(b.Parent) })
		}),
	})
}
