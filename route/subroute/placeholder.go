package subroute

import (
	"net/netip"
	"reflect"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

const serviceNameLabel = "kubernetes.io/service-name"

// newPlaceholder returns a Service that resolves to nothing yet.
func (p *Plan) newPlaceholder(s sub) *api.Service {
	return &api.Service{Metadata: p.childMeta(s.name), Spec: placeholderSpec("")}
}

// placeholderSpec is an alias of host or, without one, a headless Service,
// which resolves to the addresses of its EndpointSlices.
func placeholderSpec(host string) api.ServiceSpec {
	ports := []api.ServicePort{{Name: "http", Protocol: "TCP", Port: httpPort}}
	if host != "" {
		return api.ServiceSpec{Type: "ExternalName", ExternalName: host, Ports: ports}
	}
	return api.ServiceSpec{Type: "ClusterIP", ClusterIP: "None", Ports: ports}
}

// A destination is where a gateway is: at a hostname, or else at addresses.
type destination struct {
	host  string
	addrs []netip.Addr
}

// destination returns the first local gateway that accepts h and has an address.
func (p *Plan) destination(h *api.HTTPRoute, observed StatusFunc) (destination, bool) {
	if h == nil {
		return destination{}, false
	}
	for _, g := range p.x.settings.LocalGateways {
		if acceptance(h, g.key(), observed).Status != "True" {
			continue
		}
		if to := p.x.locate(g, observed); to.host != "" || len(to.addrs) > 0 {
			return to, true
		}
	}
	return destination{}, false
}

func (x *expansion) locate(g Gateway, observed StatusFunc) destination {
	if g.Host != "" {
		return destination{host: g.Host}
	}
	var addresses []api.Address
	if status, ok := observed.of(g.key()).(*api.GatewayStatus); ok && status != nil {
		addresses = status.Addresses
	}
	if gateway, ok := x.objects[g.key()].(*api.Gateway); ok && len(addresses) == 0 {
		addresses = gateway.Status.Addresses
	}
	var addrs []netip.Addr
	for _, a := range addresses {
		if addr, err := netip.ParseAddr(a.Value); err == nil {
			addrs = append(addrs, addr.WithZone("").Unmap())
		} else if a.Type == "Hostname" && a.Value != "" {
			return destination{host: a.Value}
		}
	}
	slices.SortFunc(addrs, netip.Addr.Compare)
	return destination{addrs: slices.Compact(addrs)}
}

// point returns the steps that make a placeholder resolve to a gateway.
// The new way there is in place before the old one goes.
func (p *Plan) point(service *api.Service, to destination, ownSlices []*api.EndpointSlice) []Step {
	var steps []Step
	name := service.Metadata.Name
	wanted := map[api.Key]bool{}
	for _, slice := range p.newSlices(name, to.addrs) {
		wanted[slice.Key()] = true
		if existing, ok := p.x.objects[slice.Key()].(*api.EndpointSlice); !ok || !p.owns(existing) {
			steps = append(steps, Step{Point, Create, slice})
		} else if !reflect.DeepEqual(existing.EndpointSlice, slice.EndpointSlice) {
			slice.Metadata = existing.Metadata
			steps = append(steps, Step{Point, Update, slice})
		}
	}
	if service.Spec.ExternalName != to.host {
		steps = append(steps, Step{Point, Update, &api.Service{Metadata: service.Metadata, Spec: placeholderSpec(to.host)}})
	}
	for _, slice := range ownSlices {
		if slice.Metadata.Labels[serviceNameLabel] == name && !wanted[slice.Key()] {
			steps = append(steps, Step{Point, Delete, slice})
		}
	}
	return steps
}

// newSlices returns a slice for each family among the sorted addresses, since a
// slice has one family for life.
func (p *Plan) newSlices(service string, addrs []netip.Addr) []*api.EndpointSlice {
	var all []*api.EndpointSlice
	for _, addr := range addrs {
		family := "IPv6"
		if addr.Is4() {
			family = "IPv4"
		}
		if len(all) == 0 || all[len(all)-1].AddressType != family {
			slice := &api.EndpointSlice{Metadata: p.childMeta(service + "." + strings.ToLower(family))}
			slice.Metadata.Labels[serviceNameLabel] = service
			slice.Metadata.Labels["endpointslice.kubernetes.io/managed-by"] = "routekit"
			slice.AddressType = family
			slice.Ports = []target.EndpointPort{{Name: "http", Protocol: "TCP", Port: httpPort}}
			all = append(all, slice)
		}
		slice := all[len(all)-1]
		slice.Endpoints = append(slice.Endpoints, target.Endpoint{
			Addresses: []string{addr.String()}, Conditions: target.EndpointConditions{Ready: new(true)},
		})
	}
	return all
}
