package dataplane

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/bridge"
	"github.com/routekit/routekit/route/internal/store"
)

// inside reads the parts of a table that package route does not export.
var inside = bridge.Route.(bridge.Access[route.Gateway, route.Listener, route.Rule, route.Backend])

type (
	compiledListener = bridge.Listener[route.Listener, route.Rule, route.Backend]
	chain            = bridge.Chain[route.Backend]
)

// Export returns a Gateway as plain data. The same objects always give the same data.
// A nil Gateway has no ports.
func Export(g *route.Gateway) *Gateway { return new(Exporter).Export(g) }

// An Exporter exports one Gateway again and again, as a [route.Compiler] changes it.
// It works out anew only the hosts whose routes have changed. For a host or backend
// that is as it was, it returns the same pointer as before, so do not change a result.
//
// The zero value is ready to use, by one goroutine at a time.
type Exporter struct {
	// TrustedProxies becomes the field of that name in [Requests].
	TrustedProxies []netip.Prefix

	client    clientCertificate
	listeners map[listenerKey]*listenerState
	hostnames map[int][]string // of the listeners on each port
	backends  backendList
}

// A clientCertificate is the one thing outside a listener that its rules depend on.
type clientCertificate struct {
	pair  *store.KeyPair
	fault string
}

type listenerKey struct {
	parent api.Key
	name   string
}

// Export returns what the function [Export] does.
func (e *Exporter) Export(g *route.Gateway) *Gateway {
	g = cmp.Or(g, new(route.Gateway))
	settings := inside.Gateway(g)
	out := &Gateway{Namespace: g.Namespace, Name: g.Name, Addresses: addresses(g), Requests: e.requests(settings)}

	var client clientCertificate
	if settings.Parent != nil {
		client = clientCertificate{settings.ClientCertificate, errorText(settings.BadClientCertificate.Err())}
	}
	stale := client != e.client
	e.client = client
	e.backends.begin(client.pair)

	listeners := inside.Listeners(g)
	slices.SortFunc(listeners, func(a, b compiledListener) int { return compareListeners(a.Exported, b.Exported) })
	states := e.updateListeners(g, listeners, stale)
	for _, s := range states {
		out.addListener(s.compiled.Exported, s.out)
	}
	out.Backends = e.backends.finish()

	certificates, authorities := map[string]*Certificate{}, map[string]*Authority{}
	for _, s := range states {
		s.credentials.addTo(certificates, authorities)
	}
	for _, b := range e.backends.sorted {
		b.credentials.addTo(certificates, authorities)
	}
	out.Certificates, out.Authorities = byName(certificates), byName(authorities)
	return out
}

// updateListeners brings the state of each listener up to date, and forgets all others.
func (e *Exporter) updateListeners(g *route.Gateway, listeners []compiledListener, stale bool) []*listenerState {
	hostnames := map[int][]string{}
	for _, l := range listeners {
		hostnames[l.Exported.Port] = append(hostnames[l.Exported.Port], l.Exported.Hostname)
	}
	rearranged := map[int]bool{}
	for port := range hostnames {
		rearranged[port] = !slices.Equal(hostnames[port], e.hostnames[port])
	}

	states, kept := make([]*listenerState, len(listeners)), make(map[listenerKey]*listenerState, len(listeners))
	for i, l := range listeners {
		key := listenerKey{l.Exported.Parent, l.Exported.Name}
		s := e.listeners[key]
		if s == nil || stale || termsOf(s.compiled) != termsOf(l) {
			s = &listenerState{hosts: map[string]*hostState{}}
		} else {
			delete(e.listeners, key)
		}
		s.update(&builder{gateway: g, listener: l.Exported, backends: &e.backends}, l, rearranged[l.Exported.Port])
		states[i], kept[key] = s, s
	}
	for _, gone := range e.listeners {
		gone.release(&e.backends)
	}
	e.listeners, e.hostnames = kept, hostnames
	return states
}

func (g *Gateway) addListener(from *route.Listener, l *Listener) {
	protocol := portProtocol(from)
	if n := len(g.Ports); n == 0 || g.Ports[n-1].Number != from.Port || g.Ports[n-1].Protocol != protocol {
		g.Ports = append(g.Ports, Port{Number: from.Port, Protocol: protocol})
	}
	port := &g.Ports[len(g.Ports)-1]
	port.Listeners = append(port.Listeners, l)
}

func portProtocol(l *route.Listener) Protocol {
	if Protocol(l.Protocol) == HTTPS {
		return TLS
	}
	return Protocol(l.Protocol)
}

func compareListeners(a, b *route.Listener) int {
	return cmp.Or(a.Port-b.Port, cmp.Compare(portProtocol(a), portProtocol(b)), compareHostnames(a.Hostname, b.Hostname))
}

// compareHostnames puts exact names first, and then wildcards from the longest on.
func compareHostnames(a, b string) int {
	switch wideA, wideB := isWildcard(a), isWildcard(b); {
	case wideA && wideB && len(a) != len(b):
		return len(b) - len(a)
	case wideA == wideB:
		return strings.Compare(a, b)
	case wideA:
		return 1
	}
	return -1
}

func isWildcard(hostname string) bool { return hostname == "" || strings.HasPrefix(hostname, "*.") }

func addresses(g *route.Gateway) (all []Address) {
	for _, a := range g.Addresses {
		all = append(all, Address{a.Type, a.Value, *cmp.Or(a.Routability, new(""))})
	}
	return all
}

// These say as regular expressions what match.Options.NormalizePath refuses, and
// where match.Options.Readings begins to look.
const (
	dotDot    = `(?:\.|%2[Ee]){2}`
	separator = `%2[Ff]|%5[Cc]|[\\;]`

	invalidPath = `^[^/]|[\x00-\x1f\x7f]|%[0-9A-Fa-f]?(?:[^0-9A-Fa-f]|\z)` +
		`|(?:` + separator + `)` + dotDot + `(?:` + separator + `|/|\z)|/` + dotDot + `(?:` + separator + `)`
	ambiguousPath = `%(?:2[1346-9A-CF]|3[ABDF]|40|5[B-D])|[;"#<>\[\\\]^\x60{|}]|[^!-~]|//`
)

func (e *Exporter) requests(settings bridge.Gateway) Requests {
	r := Requests{KeepSlashes: settings.KeepSlashes, InvalidPath: invalidPath, TrustedProxies: slices.Clone(e.TrustedProxies)}
	if !settings.AmbiguousPaths {
		r.AmbiguousPath = ambiguousPath
	}
	return r
}

func byName[T any](named map[string]*T) (sorted []*T) {
	for _, name := range slices.Sorted(maps.Keys(named)) {
		sorted = append(sorted, named[name])
	}
	return sorted
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
