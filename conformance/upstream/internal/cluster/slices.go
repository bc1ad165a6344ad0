//go:build cluster

package cluster

import (
	"context"
	"errors"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// syncSlices lists each serving pod under the Services that select it. Every pod
// gets a slice of its own, because its process has its own port numbers.
func (k *kubelet) syncSlices(ctx context.Context) error {
	var services corev1.ServiceList
	if err := k.cache.List(ctx, &services, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	wanted := make(map[client.ObjectKey]*discoveryv1.EndpointSlice)
	for _, service := range services.Items {
		selector := labels.ValidatedSetSelector(service.Spec.Selector)
		for _, p := range k.pods {
			if p.serving && p.object.Namespace == service.Namespace && !selector.Empty() && selector.Matches(labels.Set(p.object.Labels)) {
				slice := newSlice(&service, p)
				wanted[client.ObjectKeyFromObject(slice)] = slice
			}
		}
	}

	var errs []error
	for key, slice := range k.slices {
		if !reflect.DeepEqual(slice, wanted[key]) {
			errs = append(errs, client.IgnoreNotFound(k.client.Delete(ctx, slice)))
		}
	}
	for key, slice := range wanted {
		if !reflect.DeepEqual(slice, k.slices[key]) {
			errs = append(errs, client.IgnoreAlreadyExists(k.client.Create(ctx, slice.DeepCopy())))
		}
	}
	err := errors.Join(errs...)
	if err == nil {
		k.slices = wanted
	}
	return err
}

func newSlice(service *corev1.Service, p *pod) *discoveryv1.EndpointSlice {
	slice := &discoveryv1.EndpointSlice{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: service.Namespace,
			Name:      service.Name + "-" + p.object.Name,
			Labels:    map[string]string{discoveryv1.LabelServiceName: service.Name},
		},
		AddressType: discoveryv1.AddressTypeIPv4,
		Endpoints: []discoveryv1.Endpoint{{
			Addresses:  []string{p.ip.String()},
			Conditions: discoveryv1.EndpointConditions{Ready: new(true)},
		}},
	}
	for _, port := range service.Spec.Ports {
		if number, ok := p.ports[port.TargetPort.IntVal]; ok {
			slice.Ports = append(slice.Ports, discoveryv1.EndpointPort{
				Name: &port.Name, Protocol: &port.Protocol, AppProtocol: port.AppProtocol, Port: &number,
			})
		}
	}
	return slice
}
