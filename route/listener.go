package route

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"math"
	"slices"

	"github.com/routekit/routekit/route/api"
)

// A listenerState is the verdict on one listener.
type listenerState struct {
	spec    *api.Listener
	kinds   []string // the route kinds that it admits
	tls     *tls.Config
	assumed []string

	unsupported   *fault // its protocol, port or TLS mode
	conflict      *fault
	noAuthority   *fault // to check clients with
	noCertificate *fault
	unresolved    *fault
	overlap       *fault

	slot     *slot
	position int // in Gateway.listeners, from 1; 0 if it takes no traffic
}

// rejection is why the listener is not accepted.
func (l *listenerState) rejection() *fault {
	return cmp.Or(l.unsupported, l.conflict, l.noAuthority)
}

// outage is why the listener is not programmed.
func (l *listenerState) outage() *fault {
	return cmp.Or(l.conflict, cmp.Or(l.rejection(), l.noCertificate).as("Invalid"))
}

func (l *listenerState) passthrough() bool {
	return l.spec.Protocol == "TLS" && l.spec.TLS != nil && l.spec.TLS.Mode == "Passthrough"
}

func (l *listenerState) usesTLS() bool {
	return l.spec.Protocol == "HTTPS" || l.spec.Protocol == "TLS"
}

// hostname is the listener's, for a protocol that has one.
func (l *listenerState) hostname() string {
	if l.spec.Protocol == "TCP" || l.spec.Protocol == "UDP" {
		return ""
	}
	return normalHostname(l.spec.Hostname)
}

// addListeners compiles the listeners of p, and merges them with earlier ones.
func (j *job) addListeners(merge *merger, p *parent, specs []api.Listener) {
	p.forceTLS = j.forceTLS(p.object)
	for i := range specs {
		l := &listenerState{spec: &specs[i]}
		before := len(j.notes.assumed)
		if l.spec.Port < 1 || l.spec.Port > math.MaxUint16 {
			l.unsupported = faultf("PortUnavailable", "%d is no port", l.spec.Port)
		}
		l.selectKinds()
		if l.usesTLS() && !l.passthrough() {
			j.terminateTLS(l, p, merge.gateway)
		}
		if p.assumed && l.spec.Protocol != "HTTP" && l.spec.Protocol != "HTTPS" {
			j.assumes(p.key, fmt.Sprintf("has a %s listener on port %d", l.spec.Protocol, l.spec.Port))
		}
		l.assumed = j.assumedSince(before)
		p.listeners = append(p.listeners, l)
	}
	if !p.assumed { // what we made up must not displace what exists
		merge.add(p)
	}
}

// selectKinds finds the route kinds that both the protocol and the listener allow.
func (l *listenerState) selectKinds() {
	possible, ok := kindsByProtocol[l.spec.Protocol]
	if !ok {
		l.unsupported = faultf("UnsupportedProtocol", "protocol %q is not supported", l.spec.Protocol)
	}
	if len(l.spec.AllowedRoutes.Kinds) == 0 {
		l.kinds = possible
	}
	for _, k := range l.spec.AllowedRoutes.Kinds {
		key := api.Key{Group: *cmp.Or(k.Group, new(api.GroupGateway)), Kind: k.Kind}
		if key.Group != api.GroupGateway || !slices.Contains(possible, k.Kind) {
			l.unresolved = l.unresolved.and(faultf("InvalidRouteKinds", "protocol %s cannot carry %s", l.spec.Protocol, kindName(key)))
		} else if !slices.Contains(l.kinds, k.Kind) {
			l.kinds = append(l.kinds, k.Kind)
		}
	}
}

func (l *listenerState) status(p *parent) api.ListenerStatus {
	c := conditionsOf(p.object)
	c.holds(accepted, l.rejection())
	unserved := l.outage()
	if unserved == nil && p.rejected != nil {
		unserved = faultf("Invalid", "%s is not accepted", p.key)
	}
	c.holds(programmed, unserved)
	c.holds(resolvedRefs, l.unresolved)
	if c.warns(conflicted, l.conflict); l.conflict == nil {
		c.add(conflicted, "False", "NoConflicts", "")
	}
	c.warns("OverlappingTLSConfig", l.overlap)

	kinds := []api.RouteKind{}
	for _, kind := range l.kinds {
		kinds = append(kinds, api.RouteKind{Group: new(api.GroupGateway), Kind: kind})
	}
	return api.ListenerStatus{Name: l.spec.Name, SupportedKinds: kinds, AttachedRoutes: l.slot.attached, Conditions: c.list}
}
