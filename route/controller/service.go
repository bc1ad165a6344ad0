package controller

// A Service gives a Gateway a name inside the cluster. No selector can reach the
// replicas from the Gateway's namespace, so the Service gets an EndpointSlice.

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

const (
	serviceNameLabel = "kubernetes.io/service-name"
	managedByLabel   = "endpointslice.kubernetes.io/managed-by"
	gatewayNameLabel = "gateway.networking.k8s.io/gateway-name"
	classNameLabel   = "gateway.networking.k8s.io/gateway-class-name"

	// A label that a Gateway drops can only be noticed by its generation.
	generationAnnotation = "routekit/gateway-generation"
)

func serviceTrigger(changed api.Object) (api.Key, bool) {
	switch o := changed.(type) {
	case *api.Gateway:
		return o.Key(), true
	case *api.ListenerSet:
		return o.Spec.ParentRef.Key(o.Metadata.Namespace), true
	case *api.Service, *api.EndpointSlice:
		name := ownerName(o, api.GroupGateway, "Gateway")
		return api.Key{Group: api.GroupGateway, Kind: "Gateway", Namespace: o.Meta().Namespace, Name: name}, name != ""
	}
	return api.Key{}, false
}

func (c *Controller) syncService(ctx context.Context, key api.Key) error {
	meta := api.ObjectMeta{Namespace: key.Namespace, Name: serviceName(key.Name)}
	service, slice := &api.Service{Metadata: meta}, &api.EndpointSlice{Metadata: meta}
	if gateway := c.store.current().table.Gateway(key.Namespace, key.Name); gateway != nil {
		service.Metadata = c.serviceMeta(gateway.Object)
		service.Spec.Ports = servicePorts(gateway.Listeners())
		slice = newSlice(service, gateway.Addresses)
	}
	if len(service.Spec.Ports) == 0 {
		return errors.Join(c.withdraw(ctx, service.Key()), c.withdraw(ctx, slice.Key()))
	}
	err := c.ensure(ctx, service, func(stored api.Object) bool {
		return slices.Equal(stored.(*api.Service).Spec.Ports, service.Spec.Ports)
	})
	if err != nil {
		return err
	}
	if len(slice.Endpoints) == 0 {
		return c.withdraw(ctx, slice.Key())
	}
	return c.ensure(ctx, slice, func(stored api.Object) bool {
		return reflect.DeepEqual(stored.(*api.EndpointSlice).EndpointSlice, slice.EndpointSlice)
	})
}

// serviceName falls back on a digest, since Gateways have the freer names.
func serviceName(gateway string) string {
	if name := gateway + "-routekit"; validation.IsDNS1035Label(name) == nil {
		return name
	}
	return fmt.Sprintf("routekit-%.8x", sha256.Sum256([]byte(gateway)))
}

func (c *Controller) serviceMeta(gateway *api.Gateway) api.ObjectMeta {
	owner, infrastructure := &gateway.Metadata, &gateway.Spec.Infrastructure
	names := map[string]string{gatewayNameLabel: owner.Name, classNameLabel: gateway.Spec.GatewayClassName}
	maps.DeleteFunc(names, func(_, name string) bool { return len(name) > validation.LabelValueMaxLength })
	return api.ObjectMeta{
		Namespace: owner.Namespace,
		Name:      serviceName(owner.Name),
		Labels:    labels.Merge(infrastructure.Labels, names),
		Annotations: labels.Merge(infrastructure.Annotations, map[string]string{
			controllerAnnotation: c.config.Name,
			generationAnnotation: strconv.FormatInt(owner.Generation, 10),
		}),
		OwnerReferences: c.ownedBy(gateway),
	}
}

func servicePorts(listeners []*route.Listener) []api.ServicePort {
	var ports []api.ServicePort
	for _, listener := range listeners {
		protocol := "TCP"
		if listener.Protocol == "UDP" {
			protocol = "UDP"
		}
		name := fmt.Sprintf("%s-%d", strings.ToLower(protocol), listener.Port)
		ports = append(ports, api.ServicePort{Name: name, Protocol: protocol, Port: listener.Port})
	}
	slices.SortFunc(ports, func(a, b api.ServicePort) int { return strings.Compare(a.Name, b.Name) })
	return slices.Compact(ports)
}

func newSlice(service *api.Service, addresses []api.Address) *api.EndpointSlice {
	slice := &api.EndpointSlice{Metadata: service.Metadata}
	slice.Metadata.Labels = labels.Merge(service.Metadata.Labels, map[string]string{
		serviceNameLabel: service.Metadata.Name,
		managedByLabel:   "routekit",
	})
	for _, port := range service.Spec.Ports {
		slice.Ports = append(slice.Ports, target.EndpointPort{Name: port.Name, Protocol: port.Protocol, Port: port.Port})
	}
	// Kubernetes takes no loopback endpoint, and one family in a slice.
	for _, address := range addresses {
		ip, err := netip.ParseAddr(address.Value)
		family := "IPv6"
		if ip.Is4() {
			family = "IPv4"
		}
		if err == nil && !ip.IsLoopback() && cmp.Or(slice.AddressType, family) == family {
			slice.AddressType = family
			slice.Endpoints = append(slice.Endpoints, target.Endpoint{
				Addresses:  []string{ip.String()},
				Conditions: target.EndpointConditions{Ready: new(true)},
			})
		}
	}
	return slice
}
