package dataplane

// Many rules name one backend, and it is listed once. The list counts the hosts and
// listeners that name each, so a change to one host does not visit the others.

import (
	"slices"
	"strings"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/policy"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/store"
	"github.com/routekit/routekit/target"
)

// A use is the kind of traffic that a backend gets. Its protocol and the policies
// that apply depend on that, so each use of one Service is a backend of its own.
type use string

const (
	forHTTP        use = "http"
	forGRPC        use = "grpc"
	forTLS         use = "tls"
	forPassthrough use = "passthrough"
	forTCP         use = "tcp"
	forUDP         use = "udp"
)

var usesByKind = map[string]use{
	spec.HTTPRoute: forHTTP, spec.GRPCRoute: forGRPC, spec.TLSRoute: forTLS, spec.TCPRoute: forTCP, spec.UDPRoute: forUDP,
}

type backendKey struct {
	ref target.BackendRef
	use use
}

type backendState struct {
	key         backendKey
	out         *Backend
	credentials credentials
	users       int
	export      int  // the last that built it
	isPending   bool // for the user at hand
}

type backendList struct {
	states  map[backendKey]*backendState
	sorted  []*backendState
	out     []*Backend
	changed bool // since out was built

	// These last for one export.
	export      int
	client      *store.KeyPair
	credentials map[*policy.TLS]credentials
	pending     []*backendState
}

func (l *backendList) begin(client *store.KeyPair) {
	if l.states == nil {
		l.states = map[backendKey]*backendState{}
	}
	l.export, l.client, l.credentials = l.export+1, client, map[*policy.TLS]credentials{}
}

// acquire returns the name of a backend, and keeps it listed for the user at hand.
func (l *backendList) acquire(b *route.Backend, u use) string {
	key := backendKey{b.Ref(), u}
	s := l.states[key]
	if s == nil {
		s = &backendState{key: key}
		l.states[key], l.sorted = s, append(l.sorted, s)
	}
	if s.export != l.export { // a change to a backend recompiles every route that has it
		s.export = l.export
		if out := l.build(s, b); s.out == nil || s.out.Hash != out.Hash {
			s.out, l.changed = out, true
		}
	}
	if !s.isPending {
		s.isPending, s.users, l.pending = true, s.users+1, append(l.pending, s)
	}
	return s.out.Name
}

// acquired ends the user at hand, and returns what it must release one day.
func (l *backendList) acquired() []*backendState {
	held := slices.Clone(l.pending)
	for _, s := range held {
		s.isPending = false
	}
	l.pending = l.pending[:0]
	return held
}

func (l *backendList) release(held []*backendState) {
	for _, s := range held {
		s.users--
	}
}

// finish returns the backends that are in use.
func (l *backendList) finish() []*Backend {
	l.sorted = slices.DeleteFunc(l.sorted, func(s *backendState) bool {
		if s.users == 0 {
			delete(l.states, s.key)
			l.changed = true
		}
		return s.users == 0
	})
	if l.changed {
		slices.SortFunc(l.sorted, func(a, b *backendState) int { return strings.Compare(a.out.Name, b.out.Name) })
		l.changed, l.out = false, slices.Grow([]*Backend(nil), len(l.sorted))
		for _, s := range l.sorted {
			l.out = append(l.out, s.out)
		}
	}
	return l.out
}

func (l *backendList) build(s *backendState, b *route.Backend) *Backend {
	ref, u := s.key.ref, s.key.use
	settings := inside.Backend(b)
	kind := spec.KindName(api.Key{Group: ref.Group, Kind: ref.Kind})
	out := &Backend{Name: kind + "/" + ref.String() + "/" + string(u), Ref: Ref(ref), AppProtocol: b.AppProtocol(), Address: b.ExternalAddress()}
	out.Protocol, out.FixedProtocol = protocolOf(b, u)
	if out.Addresses = b.Addresses(); out.Address == "" && out.Addresses == nil {
		out.Endpoints = new(Endpoints(b.ServicePort()))
	}
	if s.credentials = (credentials{}); settings.TLS != nil && u != forPassthrough {
		c, ok := l.credentials[settings.TLS]
		if !ok {
			c = backendCredentials(settings.TLS, l.client)
			l.credentials[settings.TLS] = c
		}
		s.credentials, out.TLS = c, backendTLS(settings.TLS, c)
	}
	if settings.Constraint != nil {
		percent, interval, minRetries, minInterval := settings.Constraint.Limits()
		out.RetryBudget = &RetryBudget{kind + "/" + ref.Namespace + "/" + ref.Name, percent, milliseconds(interval), minRetries, milliseconds(minInterval)}
	}
	out.Hash = hashBackend(out)
	return out
}

func protocolOf(b *route.Backend, u use) (p BackendProtocol, fixed bool) {
	switch version := b.HTTPVersion(); {
	case u == forUDP:
		return Datagrams, false
	case u != forHTTP && u != forGRPC:
		return Stream, false
	case version == 1:
		return HTTP1, true
	case u == forGRPC || b.SpeaksHTTP2():
		return HTTP2, version == 2
	}
	return HTTP1, false
}

// Ready returns the addresses to send traffic to, sorted and as "host:port": Address,
// Addresses, or else those of the backend's endpoints that are ready in state. Do not
// change the list.
func (b *Backend) Ready(state *route.State) []string {
	switch {
	case b != nil && b.Address != "":
		return []string{b.Address}
	case b != nil && len(b.Addresses) > 0:
		return b.Addresses
	case b == nil || b.Endpoints == nil || state == nil:
		return nil
	}
	return state.Endpoints.Ready(target.ServicePort(*b.Endpoints))
}
