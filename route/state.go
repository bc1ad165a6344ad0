package route

import (
	"slices"

	"github.com/routekit/routekit/retry"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/xbackend"
	"github.com/routekit/routekit/target"
)

// State is what outlives tables: endpoints, session keys, retry budgets, and what
// extensions [Keep]. The caller owns it, and may share it between Gateways. The zero
// value is ready for concurrent use, and must not be copied.
type State struct {
	Endpoints target.Endpoints
	Sessions  target.Sessions

	budgets retry.Budgets[api.Key]
	kept    keptValues
}

// PutEndpoints adds or replaces an EndpointSlice. To remove one, call
// Endpoints.Delete with its namespace and name.
//
// A slice with the label routekit/xbackend belongs to the XBackend of that name,
// and its ports have no names. Any other belongs to a Service.
func (s *State) PutEndpoints(slice *api.EndpointSlice) {
	meta := &slice.Metadata
	service := meta.Labels["kubernetes.io/service-name"]
	if name := meta.Labels["routekit/xbackend"]; name != "" {
		service = endpointsName(api.Key{Group: xbackend.Kind.Group, Kind: xbackend.Kind.Kind, Name: name})
	}
	s.Endpoints.Put(meta.Namespace, meta.Name, service, &slice.EndpointSlice)
}

// Pick returns the address, as "host:port", of a ready endpoint of b, and one
// of tried only if there is no other. It draws with intN as [Env.Rand] describes.
func (s *State) Pick(b *Backend, tried []string, intN func(n int) int) (address string, ok bool) {
	if b.isZero() {
		return "", false
	}
	if b.extras.External != "" {
		return b.extras.External, true
	}
	if b.extras.Addresses != nil {
		return pickAddress(*b.extras.Addresses, tried, intN)
	}
	return s.Endpoints.Pick(b.ServicePort(), tried, intN)
}

// pickAddress draws from a list that is not empty, as [target.Endpoints.Pick] does.
func pickAddress(addresses, tried []string, intN func(int) int) (string, bool) {
	i := target.Pick(len(addresses), func(i int) int {
		if slices.Contains(tried, addresses[i]) {
			return 0
		}
		return 1
	}, intN)
	if i < 0 {
		return pickAddress(addresses, nil, intN)
	}
	return addresses[i], true
}

// serves reports whether a session with b may stay at address.
func (s *State) serves(b *Backend, address string) bool {
	if b.extras.External != "" {
		return address == b.extras.External
	}
	if b.extras.Addresses != nil {
		return slices.Contains(*b.extras.Addresses, address)
	}
	return s.Endpoints.Serves(b.ServicePort(), address)
}

// Budget returns the retry budget that every route to b shares, or nil if no
// policy gives it one.
func (s *State) Budget(b *Backend) *retry.Budget {
	if b.isZero() || b.extras.Constraint == nil {
		return nil
	}
	return s.budgets.For(b.key(), b.extras.Constraint)
}

// ServicePort returns the name under which [target.Endpoints] knows b.
// For any other kind the Service is "Kind.group/name", with an unnamed port.
func (b *Backend) ServicePort() target.ServicePort {
	if b.isZero() {
		return target.ServicePort{}
	}
	key := b.key()
	port := target.ServicePort{Namespace: key.Namespace, Service: endpointsName(key)}
	if b.port != nil {
		port.Name = b.port.Name
	}
	if b.route.Kind == spec.UDPRoute {
		port.Protocol = "UDP"
	}
	return port
}

func endpointsName(backend api.Key) string {
	if spec.IsCore(backend, "Service") {
		return backend.Name
	}
	return spec.KindName(backend) + "/" + backend.Name
}
