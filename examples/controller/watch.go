package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/cluster"

	"github.com/routekit/routekit/route/api"
)

// crdInterval is how often to look for a CRD that is not installed.
const crdInterval = 5 * time.Second

func watchedKinds(knative bool) []schema.GroupKind {
	var kinds []schema.GroupKind
	add := func(group string, names ...string) {
		for _, name := range names {
			kinds = append(kinds, schema.GroupKind{Group: group, Kind: name})
		}
	}
	add("", "Namespace", "Service", "Secret", "ConfigMap")
	add(api.GroupDiscovery, "EndpointSlice")
	add(api.GroupGateway, "GatewayClass", "Gateway", "ListenerSet", "ReferenceGrant", "BackendTLSPolicy")
	add(api.GroupGateway, "HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute")
	add(api.GroupExperimental, "XBackendTrafficPolicy")
	add(api.GroupKgateway, "DirectResponse")
	add(api.GroupGloo, "DirectResponse")
	if knative {
		add(api.GroupKnative, "Route", "Configuration")
	}
	return kinds
}

// A handler takes an object's new state, which is nil once it is deleted.
type handler func(api.Key, *unstructured.Unstructured)

// watch passes every change to objects of the given kinds to handle. It returns
// when handle has seen all that exist, or when ctx ends. A kind whose CRD is not
// installed is watched from the time that it is.
func watch(ctx context.Context, c cluster.Cluster, kinds []schema.GroupKind, handle handler) error {
	var synced []toolscache.InformerSynced
	for _, kind := range kinds {
		registration, err := watchKind(ctx, c, kind, handle)
		switch {
		case err == nil:
			synced = append(synced, registration.HasSynced)
		case meta.IsNoMatchError(err):
			slog.Info("no CRD is installed yet", "kind", kind)
			go awaitCRD(ctx, c, kind, handle)
		case ctx.Err() == nil:
			return fmt.Errorf("watching %s: %w", kind, err)
		}
	}
	toolscache.WaitForCacheSync(ctx.Done(), synced...)
	return nil
}

func awaitCRD(ctx context.Context, c cluster.Cluster, kind schema.GroupKind, handle handler) {
	// The only error is that of ctx.
	_ = wait.PollUntilContextCancel(ctx, crdInterval, false, func(context.Context) (bool, error) {
		_, err := watchKind(ctx, c, kind, handle)
		if err != nil && !meta.IsNoMatchError(err) {
			slog.Error("looking for a CRD", "kind", kind, "error", err)
		}
		return err == nil, nil
	})
}

// watchKind watches the version that the cluster prefers. Objects stay
// unstructured, so the controller needs no Go type for any of them.
func watchKind(ctx context.Context, c cluster.Cluster, kind schema.GroupKind, handle handler) (toolscache.ResourceEventHandlerRegistration, error) {
	mapping, err := c.GetRESTMapper().RESTMapping(kind)
	if err != nil {
		return nil, err
	}
	empty := new(unstructured.Unstructured)
	empty.SetGroupVersionKind(mapping.GroupVersionKind)
	informer, err := c.GetCache().GetInformer(ctx, empty, cache.BlockUntilSynced(false))
	if err != nil {
		return nil, err
	}
	key := func(name toolscache.ObjectName) api.Key {
		return api.Key{Group: kind.Group, Kind: kind.Kind, Namespace: name.Namespace, Name: name.Name}
	}
	put := func(object any) {
		u := object.(*unstructured.Unstructured)
		handle(key(toolscache.MetaObjectToName(u)), u)
	}
	return informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    put,
		UpdateFunc: func(_, object any) { put(object) },
		DeleteFunc: func(object any) {
			if name, err := toolscache.DeletionHandlingObjectToName(object); err == nil {
				handle(key(name), nil)
			}
		},
	})
}
