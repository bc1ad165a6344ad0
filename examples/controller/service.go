package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

const (
	serviceNameLabel = "kubernetes.io/service-name"
	managedByLabel   = "endpointslice.kubernetes.io/managed-by"
	gatewayNameLabel = "gateway.networking.k8s.io/gateway-name"
	classNameLabel   = "gateway.networking.k8s.io/gateway-class-name"

	controllerAnnotation = "routekit/controller"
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

func ownerName(o api.Object, group, kind string) string {
	for _, ref := range o.Meta().OwnerReferences {
		if ref.Kind == kind && strings.HasPrefix(ref.APIVersion, group+"/") {
			return ref.Name
		}
	}
	return ""
}

// syncService gives a Gateway a name inside the cluster. No selector can reach
// the replicas from the Gateway's namespace, so the Service gets an EndpointSlice.
func (w *writer) syncService(ctx context.Context, key api.Key) error {
	_, table := w.model.get(key)
	meta := api.ObjectMeta{Namespace: key.Namespace, Name: serviceName(key.Name)}
	service, slice := &api.Service{Metadata: meta}, &api.EndpointSlice{Metadata: meta}
	if gateway := table.Gateway(key.Namespace, key.Name); gateway != nil {
		service.Metadata = w.serviceMeta(gateway.Object)
		service.Spec.Ports = servicePorts(gateway.Listeners())
		slice = newSlice(service, parseIPs(gateway.Addresses))
	}
	hasPorts := len(service.Spec.Ports) > 0
	if err := w.ensure(ctx, service, hasPorts); err != nil {
		return err
	}
	return w.ensure(ctx, slice, hasPorts && len(slice.Endpoints) > 0)
}

// serviceName falls back on a digest, since Gateways have the freer names.
func serviceName(gateway string) string {
	if name := gateway + "-routekit"; validation.IsDNS1035Label(name) == nil {
		return name
	}
	return fmt.Sprintf("routekit-%.8x", sha256.Sum256([]byte(gateway)))
}

func (w *writer) serviceMeta(gateway *api.Gateway) api.ObjectMeta {
	owner, infrastructure := &gateway.Metadata, &gateway.Spec.Infrastructure
	names := map[string]string{gatewayNameLabel: owner.Name, classNameLabel: gateway.Spec.GatewayClassName}
	maps.DeleteFunc(names, func(_, name string) bool { return len(name) > validation.LabelValueMaxLength })
	return api.ObjectMeta{
		Namespace: owner.Namespace,
		Name:      serviceName(owner.Name),
		Labels:    labels.Merge(infrastructure.Labels, names),
		Annotations: labels.Merge(infrastructure.Annotations, map[string]string{
			controllerAnnotation: w.controllerName,
			generationAnnotation: strconv.FormatInt(owner.Generation, 10),
		}),
		OwnerReferences: []api.OwnerRef{
			{APIVersion: api.GroupGateway + "/v1", Kind: "Gateway", Name: owner.Name, UID: owner.UID, Controller: true},
		},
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

func newSlice(service *api.Service, ips []netip.Addr) *api.EndpointSlice {
	slice := &api.EndpointSlice{Metadata: service.Metadata}
	slice.Metadata.Labels = labels.Merge(service.Metadata.Labels, map[string]string{
		serviceNameLabel: service.Metadata.Name,
		managedByLabel:   "routekit",
	})
	for _, port := range service.Spec.Ports {
		slice.Ports = append(slice.Ports, target.EndpointPort{Name: port.Name, Protocol: port.Protocol, Port: port.Port})
	}
	// Kubernetes takes no loopback endpoint. The pool has one family.
	for _, ip := range slices.DeleteFunc(ips, netip.Addr.IsLoopback) {
		if slice.AddressType = "IPv6"; ip.Is4() {
			slice.AddressType = "IPv4"
		}
		slice.Endpoints = append(slice.Endpoints, target.Endpoint{
			Addresses:  []string{ip.String()},
			Conditions: target.EndpointConditions{Ready: new(true)},
		})
	}
	return slice
}

// ensure applies or deletes an object, and leaves alone one that is not ours.
func (w *writer) ensure(ctx context.Context, o api.Object, wanted bool) error {
	stored, _ := w.model.get(o.Key())
	exists := stored.parsed != nil
	ours := exists && stored.parsed.Meta().Annotations[controllerAnnotation] == w.controllerName
	switch {
	case !wanted && ours:
		return w.delete(ctx, stored.parsed)
	case !wanted, ours && upToDate(stored.parsed, o):
		return nil
	case exists && !ours:
		return fmt.Errorf("%s belongs to someone else", o.Key())
	}
	u, err := toUnstructured(o)
	if err != nil {
		return err
	}
	return w.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(u), client.FieldOwner("routekit"), client.ForceOwnership)
}

// upToDate reports whether stored has all that applying wanted would set.
func upToDate(stored, wanted api.Object) bool {
	s, w := stored.Meta(), wanted.Meta()
	if !containsAll(s.Labels, w.Labels) || !containsAll(s.Annotations, w.Annotations) || !slices.Contains(s.OwnerReferences, w.OwnerReferences[0]) {
		return false
	}
	if service, ok := stored.(*api.Service); ok {
		return slices.Equal(service.Spec.Ports, wanted.(*api.Service).Spec.Ports)
	}
	return reflect.DeepEqual(stored.(*api.EndpointSlice).EndpointSlice, wanted.(*api.EndpointSlice).EndpointSlice)
}

func containsAll(set, subset map[string]string) bool {
	return labels.Equals(set, labels.Merge(set, subset))
}
