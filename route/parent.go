package route

import (
	"cmp"
	"errors"
	"slices"

	"github.com/routekit/routekit/route/api"
)

// A parent is a Gateway or a ListenerSet: something that routes attach to.
type parent struct {
	key, gateway api.Key
	object       api.Object
	assumed      bool
	forceTLS     toggle
	listeners    []*listenerState // none for a ListenerSet that its Gateway refuses

	rejected     *fault
	unprogrammed *fault
	// A Gateway's own.
	addresses    []api.Address
	unresolved   *fault
	attachedSets int
}

// compileGateway compiles the listeners of a Gateway and of its ListenerSets.
func (j *job) compileGateway() {
	sets := j.list(j.key, setsOn)
	slices.SortFunc(sets, compareAge)

	var parents []*parent
	var gateway *Gateway
	object, assumed := j.gatewayObject(len(sets) > 0)
	if object == nil {
		parents = j.orphans(sets)
	} else if ours, invalid := j.checkOwnership(object); ours {
		gateway = &Gateway{Key: j.key, Object: object, Assumed: assumed, keepSlashes: j.options.match.KeepSlashes, ambiguousPaths: j.options.ambiguousPaths}
		parents = j.compileParents(gateway, invalid, sets)
	}

	j.replaceParents(parents)
	j.setDefault(gateway != nil && object.Spec.DefaultScope == "All")
	if gateway == nil {
		j.draft.gateways.Delete(j.key)
		return
	}
	if parents[0].rejected == nil {
		gateway.serve(parents)
	}
	gateway.unserved = unservedListeners(parents)
	j.draft.gateways.Set(j.key, gateway)
}

// orphans rejects the ListenerSets of a Gateway that does not exist. A
// controller says nothing of them, as they may be meant for another.
func (j *job) orphans(sets []api.Object) (parents []*parent) {
	if j.options.controller != "" {
		return nil
	}
	missing := faultf("ParentNotAccepted", "%s does not exist", j.key)
	if !isGateway(j.key) {
		missing = faultf("Invalid", "parent %s has the kind %s, not Gateway", j.key.Name, kindName(j.key))
	}
	for _, set := range sets {
		parents = append(parents, &parent{
			key: set.Key(), gateway: j.key, object: set, rejected: missing, unprogrammed: missing.as("ParentNotProgrammed"),
		})
	}
	return parents
}

func (j *job) compileParents(g *Gateway, invalid *fault, sets []api.Object) []*parent {
	merge := newMerger(g.Object)
	own := &parent{key: j.key, gateway: j.key, object: g.Object, assumed: g.Assumed, rejected: invalid}
	j.addListeners(merge, own, g.Object.Spec.Listeners)
	j.assignAddresses(own, g.Object)
	own.rejected = cmp.Or(own.rejected, own.allFail((*listenerState).rejection))
	own.unprogrammed = cmp.Or(own.rejected.as("Invalid"), own.unprogrammed)
	g.Addresses = own.addresses
	g.clientCert, g.clientFault = j.clientCertificate(g.Object)
	own.unresolved = g.clientFault

	parents := []*parent{own}
	for _, set := range sets {
		parents = append(parents, j.compileSet(merge, own, set.(*api.ListenerSet)))
	}
	if own.attachedSets == 0 {
		own.unprogrammed = cmp.Or(own.unprogrammed, own.allFail((*listenerState).outage).as("Invalid"))
	}
	markOverlaps(parents)
	return parents
}

func (j *job) compileSet(merge *merger, gateway *parent, set *api.ListenerSet) *parent {
	p := &parent{key: set.Key(), gateway: j.key, object: set}
	allowed := merge.gateway.Spec.AllowedListeners.Namespaces
	switch {
	case !j.allows(allowed.From, allowed.Selector, j.key.Namespace, p.key.Namespace):
		p.rejected = faultf("NotAllowed", "the allowedListeners of %s do not admit namespace %s", j.key, p.key.Namespace)
		p.unprogrammed = p.rejected
	case gateway.rejected != nil:
		p.rejected = faultf("ParentNotAccepted", "%s is not accepted", j.key)
		p.unprogrammed = p.rejected.as("ParentNotProgrammed")
	default:
		j.addListeners(merge, p, set.Spec.Listeners)
		p.rejected = p.allFail((*listenerState).outage)
		p.unprogrammed = p.rejected
		if p.rejected == nil {
			gateway.attachedSets++
			if gateway.unprogrammed != nil {
				p.unprogrammed = faultf("ParentNotProgrammed", "%s is not programmed", j.key)
			}
		}
	}
	return p
}

// allFail returns a fault if every listener has one.
func (p *parent) allFail(faultOf func(*listenerState) *fault) *fault {
	if slices.ContainsFunc(p.listeners, func(l *listenerState) bool { return faultOf(l) == nil }) {
		return nil
	}
	return faultf("ListenersNotValid", "no listener is valid").and(p.anyFail(faultOf))
}

// anyFail returns the faults of all listeners as one, or nil.
func (p *parent) anyFail(faultOf func(*listenerState) *fault) (all *fault) {
	for _, l := range p.listeners {
		if f := faultOf(l); f != nil {
			all = all.and(faultf("ListenersNotValid", "listener %s: %s", l.spec.Name, f.message))
		}
	}
	return all
}

func (j *job) assignAddresses(p *parent, gateway *api.Gateway) {
	addresses := orDefault(gateway.Status.Addresses, gateway.Spec.Addresses)
	if j.options.addresses != nil {
		var err error
		switch addresses, err = j.options.addresses(gateway); {
		case errors.Is(err, ErrUnsupportedAddress):
			p.rejected = cmp.Or(p.rejected, faultf("UnsupportedAddress", "%v", err))
		case errors.Is(err, ErrAddressNotUsable):
			p.unprogrammed = faultf("AddressNotUsable", "%v", err)
		case err != nil:
			p.unprogrammed = faultf("AddressNotAssigned", "%v", err)
		case len(addresses) == 0:
			p.unprogrammed = faultf("AddressNotAssigned", "the Gateway has no address yet")
		}
	}
	for _, a := range addresses {
		if a.Value != "" {
			p.addresses = append(p.addresses, api.Address{Type: cmp.Or(a.Type, "IPAddress"), Value: a.Value})
		}
	}
}
