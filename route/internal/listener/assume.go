package listener

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/store"
)

// A team's repository often holds routes, and not the Gateway that they name. When
// missing objects may be assumed, we make one up that has a listener for each route.

// AssumedGateway is what is assumed of a Gateway that is missing.
const AssumedGateway = "exists, with HTTP on 80 and HTTPS on 443, and admits the routes that name it"

// missingGateways knows what routes and ListenerSets ask of each Gateway.
type missingGateways struct {
	namedByRoutes, namedBySets incr.Set[api.Key]
	listeners                  *incr.Index[api.Key, assumedListener]
}

// An assumedListener is one that a TLS, TCP or UDP route needs.
type assumedListener struct {
	name, protocol, hostname string
	port                     int
}

func newMissingGateways(s *store.Store) missingGateways {
	return missingGateways{
		namedByRoutes: incr.NewSet(&s.Routes, NamedGateways),
		namedBySets: incr.NewSet(&s.Objects, func(object api.Object, add func(api.Key)) {
			if !spec.IsRoute(object) {
				NamedGateways(object, add)
			}
		}),
		listeners: incr.NewIndex(&s.Routes, fileAssumedListeners, func(a, b assumedListener) int {
			return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.hostname, b.hostname))
		}),
	}
}

// NamedGateways visits the key of each Gateway that a route or a ListenerSet names.
func NamedGateways(object api.Object, visit func(api.Key)) {
	var refs []api.ParentRef
	if set, ok := object.(*api.ListenerSet); ok {
		refs = []api.ParentRef{set.Spec.ParentRef}
	} else if spec.IsRoute(object) {
		refs = spec.RouteOf(object).ParentRefs
	}
	for _, ref := range refs {
		if key := ref.Key(object.Meta().Namespace); spec.IsGateway(key) {
			visit(key)
		}
	}
}

func fileAssumedListeners(object api.Object, add func(api.Key, assumedListener)) {
	route := spec.RouteOf(object)
	if spec.CarriesRequests(route.Kind) {
		return
	}
	protocol := strings.TrimSuffix(route.Kind, "Route")
	for _, ref := range route.ParentRefs {
		port := route.AssumedPort(ref)
		for _, host := range spec.OrDefault(route.Hostnames, spec.AnyHost) {
			name := strings.TrimSuffix(fmt.Sprintf("%s-%d-%s", strings.ToLower(protocol), port, host), "-")
			add(ref.Key(route.Namespace), assumedListener{strings.Replace(name, "*", "wildcard", 1), protocol, host, port})
		}
	}
}

// assume makes up the Gateway with that key, or returns nil if that is not allowed
// or nothing names it.
func (m missingGateways) assume(r *store.Reader, key api.Key) *api.Gateway {
	if !r.MayAssume(key) || !m.namedByRoutes.Has(r.Task, key) && !m.namedBySets.Has(r.Task, key) {
		return nil
	}
	r.Assume(key, AssumedGateway)

	needed := slices.CompactFunc(m.listeners.All(r.Task, key), func(a, b assumedListener) bool { return a.name == b.name })
	everywhere := api.AllowedNamespaces{From: "All"}
	gateway := &api.Gateway{Metadata: api.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	gateway.Spec.AllowedListeners.Namespaces = everywhere
	for _, a := range slices.Concat([]assumedListener{{"http", "HTTP", "", 80}, {"https", "HTTPS", "", 443}}, needed) {
		l := api.Listener{Name: a.name, Port: a.port, Protocol: a.protocol, Hostname: a.hostname}
		l.AllowedRoutes.Namespaces = everywhere
		if a.protocol == "TLS" {
			l.TLS = &api.ListenerTLS{Mode: "Passthrough"}
		}
		gateway.Spec.Listeners = append(gateway.Spec.Listeners, l)
	}
	return gateway
}
