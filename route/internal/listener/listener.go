package listener

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"math"
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/policy"
	"github.com/routekit/routekit/route/internal/resolve"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// A listener can fail in degrees. One that is unsupported or conflicts takes no
// traffic at all. One that lacks a certificate or has an invalid filter keeps its
// hostname and serves nothing, so that its traffic cannot fall to a wider listener.
// One whose filter does not resolve answers 500. Routes attach to all of them.

// A Listener is the verdict on one listener.
type Listener struct {
	Spec *api.Listener
	// Hostname is in normal form, and empty for a protocol that has none.
	Hostname string
	// Kinds are the route kinds that it admits.
	Kinds []string
	// TLS is how it ends TLS, or nil if it does not.
	TLS *tls.Config
	// Filters is nil if it has none.
	Filters *resolve.ListenerFilters
	// KeyPairs and ClientCAs say where the certificates in TLS come from.
	KeyPairs  []*store.KeyPair
	ClientCAs []store.CASource
	Assumed   []string

	unsupported     *status.Fault // its protocol, port or TLS mode
	conflict        *status.Fault
	invalidFilter   *status.Fault
	lacking         *status.Fault // a feature of the data plane
	noCACertificate *status.Fault // to check clients with
	noCertificate   *status.Fault
	unresolved      *status.Fault
}

// NotAccepted returns why the listener is not accepted, or nil.
func (l *Listener) NotAccepted() *status.Fault {
	return cmp.Or(l.unsupported, l.conflict, l.lacking, l.invalidFilter, l.noCACertificate)
}

// NotProgrammed returns why the listener cannot serve, or nil.
func (l *Listener) NotProgrammed() *status.Fault {
	return cmp.Or(l.conflict, cmp.Or(l.NotAccepted(), l.noCertificate).WithReason(status.Invalid))
}

// HoldsHostname reports whether traffic for its port and hostname comes to it,
// whether or not it can serve that.
func (l *Listener) HoldsHostname() bool {
	return l.unsupported == nil && l.conflict == nil
}

// Passthrough reports a TLS listener that leaves TLS to its backends.
func (l *Listener) Passthrough() bool {
	return l.Spec.Protocol == "TLS" && l.Spec.TLS != nil && l.Spec.TLS.Mode == "Passthrough"
}

func (l *Listener) usesTLS() bool {
	return l.Spec.Protocol == "HTTPS" || l.Spec.Protocol == "TLS"
}

// compileListeners gives p its listeners, as yet without their conflicts.
func (s *Stage) compileListeners(r *store.Reader, p *Parent, specs []api.Listener, frontend *api.FrontendTLS) {
	p.Listeners = make([]Listener, len(specs))
	for i := range specs {
		l, assumedBefore := &p.Listeners[i], len(r.Notes.Assumed)
		l.Spec = &specs[i]
		protocol, port := l.Spec.Protocol, l.Spec.Port
		if protocol != "TCP" && protocol != "UDP" {
			l.Hostname = spec.NormalHostname(l.Spec.Hostname)
		}
		if port < 1 || port > math.MaxUint16 {
			l.unsupported = status.Faultf(status.PortUnavailable, "%d is no port", port)
		}
		l.selectKinds()
		switch {
		case p.Assumed && protocol != "HTTP" && protocol != "HTTPS":
			r.Assume(p.Key, fmt.Sprintf("has a %s listener on port %d", protocol, port))
		case !p.Assumed && l.usesTLS() && !l.Passthrough():
			l.terminateTLS(r, p, frontend)
		}
		if l.Filters = s.resolve.ListenerFilters(r, p.Object, l.Spec); l.Filters != nil {
			l.invalidFilter, l.unresolved = l.Filters.Invalid, l.unresolved.And(l.Filters.Unresolved)
		}
		if lacks := s.resolve.Options.Lacks; lacks != nil {
			l.checkFeatures(p, lacks)
		}
		l.Assumed = r.AssumedSince(assumedBefore)
	}
}

// Uses returns which auth servers with policies the Gateway reaches through the
// listeners of p. It is nil if there are none, or p is nil.
func (p *Parent) Uses() *policy.Uses {
	if p == nil || !p.TakesTraffic() {
		return nil
	}
	var backends []api.Key
	for i := range p.Listeners {
		if l := &p.Listeners[i]; l.Filters != nil && l.NotAccepted() == nil {
			backends = append(backends, l.Filters.WithPolicies...)
		}
	}
	if backends == nil {
		return nil
	}
	return &policy.Uses{Gateways: []api.Key{p.Gateway}, Backends: backends}
}

// selectKinds finds the route kinds that both the protocol and the listener allow.
func (l *Listener) selectKinds() {
	protocol := l.Spec.Protocol
	possible := spec.KindsFor(protocol)
	if possible == nil {
		l.unsupported = status.Faultf(status.UnsupportedProtocol, "protocol %q is not supported", protocol)
	}
	if len(l.Spec.AllowedRoutes.Kinds) == 0 {
		l.Kinds = possible
	}
	for _, k := range l.Spec.AllowedRoutes.Kinds {
		key := api.Key{Group: *cmp.Or(k.Group, new(api.GroupGateway)), Kind: k.Kind}
		if key.Group != api.GroupGateway || !slices.Contains(possible, k.Kind) {
			l.unresolved = l.unresolved.And(status.Faultf(status.InvalidRouteKinds, "protocol %s cannot carry %s", protocol, spec.KindName(key)))
		} else if !slices.Contains(l.Kinds, k.Kind) {
			l.Kinds = append(l.Kinds, k.Kind)
		}
	}
}
