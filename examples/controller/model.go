package main

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"net/http"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/routekit/routekit/filter/grpcauth"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/proxy"
)

const (
	bindRetry = 2 * time.Second
	drainTime = 20 * time.Second // less than a pod's grace period
)

// An object is one version of a resource, in the cluster's form and in
// routekit's. The zero object stands for one that does not exist.
type object struct {
	raw    *unstructured.Unstructured
	parsed api.Object
}

// A model turns batches of changes into tables and serves them.
type model struct {
	compiler  *route.Compiler
	addresses *addressPool
	state     *route.State
	proxy     *proxy.Proxy

	pendingMu sync.Mutex
	pending   map[api.Key]*unstructured.Unstructured
	wake      chan struct{}

	ready chan struct{} // closed once the first table is served
	*store
}

func newModel(o options, state *route.State) *model {
	addresses := newAddressPool(o.pool, o.controllerName)
	return &model{
		compiler: route.NewCompiler(
			route.WithControllerName(o.controllerName),
			route.WithAddresses(addresses.of),
			route.WithFeatures(supportedFeatures...),
		),
		addresses: addresses,
		state:     state,
		proxy:     proxy.New(proxy.Config{State: state, Addresses: localAddresses, GRPCAuthorizer: new(grpcauth.Authorizer)}),
		pending:   make(map[api.Key]*unstructured.Unstructured),
		wake:      make(chan struct{}, 1),
		ready:     make(chan struct{}),
		store:     newStore(),
	}
}

func localAddresses(gateway *route.Gateway) []string {
	var ips []string
	for _, address := range gateway.Addresses {
		ips = append(ips, address.Value)
	}
	return ips
}

// enqueue is the model's [handler]. Changes that arrive during one compile all
// go into the next.
func (m *model) enqueue(key api.Key, raw *unstructured.Unstructured) {
	m.pendingMu.Lock()
	defer m.pendingMu.Unlock()
	m.pending[key] = raw
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

func (m *model) takePending() map[api.Key]*unstructured.Unstructured {
	m.pendingMu.Lock()
	defer m.pendingMu.Unlock()
	batch := m.pending
	m.pending = make(map[api.Key]*unstructured.Unstructured)
	return batch
}

func (m *model) checkReady(*http.Request) error {
	select {
	case <-m.ready:
		return nil
	default:
		return errors.New("still reading the cluster")
	}
}

// run serves until ctx ends, and then drains the connections.
func (m *model) run(ctx context.Context) {
	var table *route.Table
	var retry <-chan time.Time
	for {
		batch, recompile := m.feed(m.takePending())
		var changed []api.Key
		first := table == nil
		if first || recompile {
			table, changed = m.compiler.Compile()
			compiles.Inc()
			retry = m.serve(table)
		}
		// Traffic moves before the status that announces it.
		m.publish(batch, table, changed)
		if first {
			close(m.ready)
		}

		select {
		case <-m.wake:
		case <-retry:
			retry = m.serve(table)
		case <-ctx.Done():
			m.drain()
			return
		}
	}
}

func (m *model) drain() {
	ctx, cancel := context.WithTimeout(context.Background(), drainTime)
	defer cancel()
	if err := m.proxy.Shutdown(ctx); err != nil {
		slog.Warn("cut off the remaining connections", "after", drainTime)
	}
}

// serve returns when to try again, or nil if every port is open.
func (m *model) serve(table *route.Table) <-chan time.Time {
	if err := m.proxy.Update(table); err != nil {
		slog.Error("opening ports", "error", err)
		return time.After(bindRetry)
	}
	return nil
}

// feed converts changes and hands each to the part that needs it. It reports
// whether the compiler got any.
func (m *model) feed(changes map[api.Key]*unstructured.Unstructured) (batch map[api.Key]object, recompile bool) {
	batch = make(map[api.Key]object, len(changes))
	for key, raw := range changes {
		o := object{raw: raw}
		if raw != nil {
			var err error
			if o.parsed, err = route.FromKubernetes(raw); err != nil {
				// Dropping the object could open a route that it closes.
				slog.Error("keeping the previous version, if any", "object", key, "error", err)
				continue
			}
		}
		batch[key] = o
		m.addresses.update(key, o.parsed)

		switch old, _ := m.get(key); {
		case key.Group == api.GroupDiscovery:
			m.setEndpoints(key, o.parsed)
		case key.Group == api.GroupKnative:
			// The leader makes HTTPRoutes of these, and those are compiled.
		case raw == nil:
			m.compiler.Delete(key)
			recompile = true
		case old.parsed == nil || !sameSpec(old.parsed.Meta(), o.parsed.Meta()):
			m.compiler.Put(o.parsed)
			recompile = true
		}
	}
	for _, gateway := range m.addresses.assign() {
		m.compiler.Put(gateway) // which makes the compiler ask for its addresses
		recompile = true
	}
	return batch, recompile
}

func (m *model) setEndpoints(key api.Key, o api.Object) {
	if slice, ok := o.(*api.EndpointSlice); ok {
		m.state.PutEndpoints(slice)
	} else {
		m.state.Endpoints.Delete(key.Namespace, key.Name)
	}
}

// sameSpec reports whether two versions of an object can differ only in status,
// as they do after each of the leader's writes. Not every kind has a generation.
func sameSpec(a, b *api.ObjectMeta) bool {
	return a.UID == b.UID && (a.ResourceVersion == b.ResourceVersion ||
		a.Generation != 0 && a.Generation == b.Generation &&
			maps.Equal(a.Labels, b.Labels) && maps.Equal(a.Annotations, b.Annotations))
}
