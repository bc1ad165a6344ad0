package route

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
)

// gatewayObject returns the job's Gateway. If it is missing but something names
// it, AssumeMissing makes one up that has a listener for each of its routes.
func (j *job) gatewayObject(hasSets bool) (gateway *api.Gateway, assumed bool) {
	if gateway, ok := j.object(j.key).(*api.Gateway); ok || !j.options.assume || !isGateway(j.key) {
		return gateway, false
	}
	routes := j.list(j.key, routesOn)
	if len(routes) == 0 && !hasSets {
		return nil, false
	}
	j.assumes(j.key, assumedGateway)

	var listeners []api.Listener
	for _, route := range routes {
		listeners = append(listeners, assumedListeners(route, j.key)...)
	}
	byName := func(a, b api.Listener) int { return strings.Compare(a.Name, b.Name) }
	slices.SortFunc(listeners, byName)
	listeners = slices.CompactFunc(listeners, func(a, b api.Listener) bool { return byName(a, b) == 0 })
	listeners = append([]api.Listener{
		{Name: "http", Port: 80, Protocol: "HTTP"},
		{Name: "https", Port: 443, Protocol: "HTTPS"},
	}, listeners...)

	everywhere := api.AllowedNamespaces{From: "All"}
	for i := range listeners {
		listeners[i].AllowedRoutes.Namespaces = everywhere
	}
	return &api.Gateway{
		Metadata: api.ObjectMeta{Namespace: j.key.Namespace, Name: j.key.Name},
		Spec:     api.GatewaySpec{Listeners: listeners, AllowedListeners: api.AllowedListeners{Namespaces: everywhere}},
	}, true
}

const assumedGateway = "exists, with HTTP on 80 and HTTPS on 443, and admits the routes that name it"

// assumedListeners returns the listeners that a TLS, TCP or UDP route needs.
func assumedListeners(route api.Object, gateway api.Key) (listeners []api.Listener) {
	key := route.Key()
	if carriesRequests(key.Kind) {
		return nil
	}
	spec, _ := specOf(route)
	protocol := strings.TrimSuffix(key.Kind, "Route")
	for _, ref := range spec.common.ParentRefs {
		if ref.Key(key.Namespace) != gateway {
			continue
		}
		port := assumedPort(ref, key.Kind, spec)
		for _, host := range orDefault(spec.hostnames, anyHost) {
			name := strings.TrimSuffix(fmt.Sprintf("%s-%d-%s", strings.ToLower(protocol), port, host), "-")
			l := api.Listener{Name: strings.Replace(name, "*", "wildcard", 1), Port: port, Protocol: protocol, Hostname: host}
			if key.Kind == tlsRoute {
				l.TLS = &api.ListenerTLS{Mode: "Passthrough"}
			}
			listeners = append(listeners, l)
		}
	}
	return listeners
}

// assumedPort guesses the port of a TLS, TCP or UDP route's listener.
func assumedPort(ref api.ParentRef, kind string, spec routeSpec) int {
	port := 443
	if kind != tlsRoute && spec.ruleCount > 0 && len(spec.rule(0).backends) > 0 {
		port = spec.rule(0).backends[0].Port
	}
	return cmp.Or(ref.Port, port)
}

// assumedRef adapts a route's reference to the listeners of an assumed Gateway,
// whose real names and ports are unknown. If it has to widen the reference, it
// also returns what that asked for.
func assumedRef(ref api.ParentRef, kind string, spec routeSpec) (_ api.ParentRef, unknownSection string) {
	switch {
	case !carriesRequests(kind):
		return api.ParentRef{Port: assumedPort(ref, kind, spec)}, ""
	case ref.Port == 80 || ref.Port == 443:
		return api.ParentRef{Port: ref.Port}, ""
	case ref.SectionName == "http" || ref.SectionName == "https":
		return api.ParentRef{SectionName: ref.SectionName}, ""
	}
	return api.ParentRef{}, describeSection(ref)
}
