package controller

// An XBackend can select Pods by their labels. As Gateway API suggests, the leader
// gives it a headless Service with a generated name, so that Kubernetes finds the
// Pods and no replica has to watch them. Every replica then files that Service's
// EndpointSlices under the XBackend.

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/routekit/routekit/route/api"
)

// selectorAnnotation holds a digest of the selector and port that a Service has.
const selectorAnnotation = "routekit/selector"

var serviceKind = api.GroupKind{Kind: "Service"}

// backendOf returns the name of the XBackend that we made a Service for, or "".
func (c *Controller) backendOf(o api.Object) string {
	if _, isService := o.(*api.Service); !isService || !c.owns(o) {
		return ""
	}
	return ownerName(o, api.GroupExperimental, "XBackend")
}

// refileSlices replaces the slices of selectors' Services in a batch. A slice can
// arrive before its Service does, and then joins the Service's batch.
func (s *server) refileSlices(b batch) {
	for key, o := range b.objects {
		if s.backendOf(o.parsed) == "" {
			continue
		}
		for _, slice := range s.store.slicesOf(nameOf(key)) {
			if _, inBatch := b.objects[slice.Key()]; !inBatch {
				b.objects[slice.Key()] = object{parsed: slice}
			}
		}
	}
	for key, o := range b.objects {
		slice, ok := o.parsed.(*api.EndpointSlice)
		if !ok {
			continue
		}
		serviceKey := api.Key{Kind: "Service", Namespace: key.Namespace, Name: serviceOf(slice).name}
		service, inBatch := b.objects[serviceKey]
		if !inBatch {
			service, _ = s.store.get(serviceKey)
		}
		if backend := s.backendOf(service.parsed); backend != "" {
			b.objects[key] = object{parsed: sliceFor(backend, *slice)}
		}
	}
}

// sliceFor returns a slice as Backend.ServicePort looks for it.
func sliceFor(backend string, slice api.EndpointSlice) *api.EndpointSlice {
	slice.Metadata.Labels = map[string]string{serviceNameLabel: "XBackend." + api.GroupExperimental + "/" + backend}
	slice.Ports = slices.Clone(slice.Ports)
	for i := range slice.Ports {
		slice.Ports[i].Name = ""
	}
	return &slice
}

func (c *Controller) selectorTrigger(changed api.Object) (api.Key, bool) {
	if backend, ok := changed.(*api.XBackend); ok {
		return backend.Key(), true
	}
	name := c.backendOf(changed)
	return api.Key{Group: api.GroupExperimental, Kind: "XBackend", Namespace: changed.Meta().Namespace, Name: name}, name != ""
}

// syncSelector leaves an XBackend one Service if our Gateways use its selector,
// and otherwise none.
func (c *Controller) syncSelector(ctx context.Context, key api.Key) error {
	services := slices.DeleteFunc(c.store.list(serviceKind), func(o api.Object) bool {
		return o.Meta().Namespace != key.Namespace || c.backendOf(o) != key.Name || !o.Meta().DeletionTimestamp.IsZero()
	})
	slices.SortFunc(services, func(a, b api.Object) int { return a.Key().Compare(b.Key()) })
	o, served := c.store.get(key)
	backend, _ := o.parsed.(*api.XBackend)
	status, _ := served.table.Status(key).(*api.PolicyStatus)

	var errs []error
	if backend != nil && backend.Spec.EndpointSelector != nil && status != nil && slices.ContainsFunc(status.Ancestors, isAccepted) {
		var kept api.Object
		if len(services) > 0 {
			kept, services = services[0], services[1:]
		}
		errs = append(errs, c.writeSelector(ctx, backend, kept))
	}
	for _, service := range services {
		errs = append(errs, c.delete(ctx, service))
	}
	return errors.Join(errs...)
}

func isAccepted(a api.AncestorStatus) bool { return a.Conditions.Get("Accepted").Status == "True" }

// writeSelector brings an XBackend's Service up to date, or creates it if stored is nil.
func (c *Controller) writeSelector(ctx context.Context, backend *api.XBackend, stored api.Object) error {
	selector, port := labels.Set(backend.Spec.EndpointSelector.MatchLabels), backend.Spec.Port.Number
	service := &api.Service{Metadata: api.ObjectMeta{
		Namespace:       backend.Metadata.Namespace,
		OwnerReferences: c.ownedBy(backend),
		Annotations: map[string]string{
			controllerAnnotation: c.config.Name,
			selectorAnnotation:   fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendln(nil, selector, port))),
		},
	}}
	switch {
	case stored == nil:
	case hasMetadata(stored.Meta(), &service.Metadata):
		return nil
	case !slices.Contains(stored.Meta().OwnerReferences, service.Metadata.OwnerReferences[0]):
		return c.delete(ctx, stored) // an earlier XBackend's; its deletion brings the key back
	default:
		service.Metadata.Name = stored.Meta().Name
	}
	client, u, err := c.prepare(service.Key(), service)
	if err != nil {
		return err
	}
	// The Service's own port is unused. It never changes, so an update replaces it.
	u.Object["spec"] = map[string]any{"clusterIP": "None", "selector": selector, "ports": []map[string]any{
		{"name": "tcp", "protocol": "TCP", "port": 1, "targetPort": port},
		{"name": "udp", "protocol": "UDP", "port": 1, "targetPort": port},
	}}
	if stored != nil {
		_, err = client.Apply(ctx, u.GetName(), u, metav1.ApplyOptions{FieldManager: fieldManager, Force: true})
		return err
	}
	u.SetGenerateName("routekit-backend-")
	if u, err = client.Create(ctx, u, metav1.CreateOptions{FieldManager: fieldManager}); err == nil {
		// Until the store has it, another sync would create a second one.
		service.Metadata.Name = u.GetName()
		c.store.await(ctx, service.Key(), 5*time.Second)
	}
	return err
}
