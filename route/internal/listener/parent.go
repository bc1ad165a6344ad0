package listener

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// A Parent is the verdict on a Gateway or a ListenerSet: something that routes attach to.
type Parent struct {
	Key     api.Key
	Gateway api.Key // its own key, or that of the set's Gateway
	Object  api.Object
	// Assumed reports a Gateway that is missing, and was made up.
	Assumed bool
	// ForcesHTTPS is the default for its HTTPRoutes.
	ForcesHTTPS bool
	// Listeners are in the order of the spec. A set that its Gateway refuses has none.
	Listeners []Listener

	// Only a Gateway has the rest of the exported fields.
	Addresses []api.Address
	// ClientCertificate is what it shows to backends, if anything.
	ClientCertificate    *store.KeyPair
	BadClientCertificate *status.Fault

	origin                     match.Origin
	assignment                 *status.Assignment // nil unless the caller assigns addresses
	notAccepted, notProgrammed *status.Fault
}

// IsGateway tells a Gateway from a ListenerSet.
func (p *Parent) IsGateway() bool {
	_, ok := p.Object.(*api.Gateway)
	return ok
}

// TakesTraffic reports whether the parent's listeners are open at all. Those of a
// ListenerSet that is not accepted for want of certificates still are, so that they
// keep their hostnames.
func (p *Parent) TakesTraffic() bool {
	return p.notAccepted == nil || !p.IsGateway()
}

// allFail returns a fault if every listener has one.
func (p *Parent) allFail(faultOf func(*Listener) *status.Fault) *status.Fault {
	if slices.ContainsFunc(p.Listeners, func(l Listener) bool { return faultOf(&l) == nil }) {
		return nil
	}
	return status.Faultf(status.ListenersNotValid, "no listener is valid").And(p.anyFail(faultOf))
}

// anyFail returns the faults of all listeners as one, or nil.
func (p *Parent) anyFail(faultOf func(*Listener) *status.Fault) (all *status.Fault) {
	for i := range p.Listeners {
		l := &p.Listeners[i]
		if f := faultOf(l); f != nil {
			all = all.And(status.Faultf(status.ListenersNotValid, "listener %s: %s", l.Spec.Name, f.Message))
		}
	}
	return all
}

// WhyUnserved returns a sentence for each listener that is written down for a host
// on a port, and serves nothing.
func (p *Parent) WhyUnserved(port int, host string) (sentences []string) {
	add := func(i int, l *api.Listener, why *status.Fault) {
		if why == nil || l.Port != port || !spec.Covers(l.Hostname, host) {
			return
		}
		source, place := &p.Object.Meta().Source, ""
		if source.File != "" {
			place = fmt.Sprintf(" (%s:%d)", source.File, source.ListenerLine(i))
		}
		sentences = append(sentences, fmt.Sprintf("listener %s of %s%s serves nothing: %s", l.Name, p.Key, place, why.Message))
	}
	for i := range p.Listeners {
		add(i, p.Listeners[i].Spec, cmp.Or(p.Listeners[i].NotProgrammed(), p.notAccepted))
	}
	if set, ok := p.Object.(*api.ListenerSet); ok && len(p.Listeners) == 0 {
		for i := range set.Spec.Listeners {
			add(i, &set.Spec.Listeners[i], p.notAccepted)
		}
	}
	return sentences
}

// Compare orders the parents of one Gateway by precedence: the Gateway itself, and
// then its ListenerSets from the oldest on.
func (p *Parent) Compare(q *Parent) int {
	return p.rank().compare(q.rank())
}
