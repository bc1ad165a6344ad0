package target

import (
	"cmp"
	"slices"
	"sync"
)

// A ServicePort names a port of a Service the way its EndpointSlices do: by
// name, since the endpoints may listen on other numbers.
type ServicePort struct {
	Namespace string
	Service   string
	Name      string // empty for a Service's only, unnamed port
	Protocol  string // empty means "TCP"
}

// Endpoints tracks the addresses behind Services. It lives outside the routing
// table, so Pods come and go without compiling anything.
//
// The zero value is empty and ready to use. Its methods are safe for concurrent
// use, and those that read do not allocate.
type Endpoints struct {
	// Writers hold write while they rebuild a Service, and mu only to publish it.
	write   sync.Mutex
	owner   map[objectKey]objectKey           // slice to Service
	members map[objectKey]map[string][]member // by Service, then slice name

	mu    sync.RWMutex
	pools map[objectKey]map[portKey]pool // by Service
}

type objectKey struct{ namespace, name string }

type portKey struct{ name, protocol string }

func newPortKey(name, protocol string) portKey { return portKey{name, cmp.Or(protocol, "TCP")} }

// A pool is the immutable, sorted addresses of one Service port.
type pool struct {
	ready, draining []string
}

// Put adds or replaces the slice with the given namespace and name. Its service
// is the value of its label kubernetes.io/service-name. Addresses that do not
// parse and ports without a number are passed over. Put does not keep slice.
func (e *Endpoints) Put(namespace, name, service string, slice *EndpointSlice) {
	members := slice.members()
	key, owner := objectKey{namespace, name}, objectKey{namespace, service}

	e.write.Lock()
	defer e.write.Unlock()
	if e.owner == nil {
		e.owner = make(map[objectKey]objectKey)
		e.members = make(map[objectKey]map[string][]member)
	}
	if e.owner[key] != owner {
		e.remove(key)
	}
	e.owner[key] = owner
	if e.members[owner] == nil {
		e.members[owner] = make(map[string][]member)
	}
	e.members[owner][name] = members
	e.publish(owner)
}

// Delete removes the slice with the given namespace and name, if there is one.
func (e *Endpoints) Delete(namespace, name string) {
	e.write.Lock()
	defer e.write.Unlock()
	e.remove(objectKey{namespace, name})
}

func (e *Endpoints) remove(slice objectKey) {
	owner, ok := e.owner[slice]
	if !ok {
		return
	}
	delete(e.owner, slice)
	delete(e.members[owner], slice.name)
	if len(e.members[owner]) == 0 {
		delete(e.members, owner)
	}
	e.publish(owner)
}

// publish rebuilds the pools of one Service from its slices.
func (e *Endpoints) publish(service objectKey) {
	byPort := make(map[portKey][]member)
	for _, members := range e.members[service] {
		for _, m := range members {
			byPort[m.port] = append(byPort[m.port], m)
		}
	}
	pools := make(map[portKey]pool, len(byPort))
	for port, members := range byPort {
		pools[port] = newPool(members)
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	if len(pools) == 0 {
		delete(e.pools, service)
		return
	}
	if e.pools == nil {
		e.pools = make(map[objectKey]map[portKey]pool)
	}
	e.pools[service] = pools
}

// newPool merges members. An endpoint is in two slices while it moves between
// them; it counts once, and is ready if either says so.
func newPool(members []member) pool {
	var ready, draining []string
	for _, m := range members {
		if m.ready {
			ready = append(ready, m.address)
		} else {
			draining = append(draining, m.address)
		}
	}
	slices.Sort(ready)
	slices.Sort(draining)
	return pool{slices.Clip(slices.Compact(ready)), draining}
}

func (e *Endpoints) pool(port ServicePort) pool {
	e.mu.RLock()
	defer e.mu.RUnlock()
	return e.pools[objectKey{port.Namespace, port.Service}][newPortKey(port.Name, port.Protocol)]
}

// Ready returns the sorted addresses of the ready endpoints, in the form
// "host:port". The slice is shared and must not be changed.
func (e *Endpoints) Ready(port ServicePort) []string { return e.pool(port).ready }

// Serves reports whether a session may stay at address: its endpoint is ready,
// or terminating but still serving.
func (e *Endpoints) Serves(port ServicePort, address string) bool {
	p := e.pool(port)
	_, ready := slices.BinarySearch(p.ready, address)
	_, draining := slices.BinarySearch(p.draining, address)
	return ready || draining
}

// Pick returns the address of a ready endpoint, chosen at random as in the
// function [Pick]. It returns one of tried only when there is no other.
func (e *Endpoints) Pick(port ServicePort, tried []string, intN func(n int) int) (address string, ok bool) {
	ready := e.Ready(port)
	if len(ready) == 0 {
		return "", false
	}
	if len(tried) > 0 {
		untried := func(i int) int {
			if slices.Contains(tried, ready[i]) {
				return 0
			}
			return 1
		}
		if i := Pick(len(ready), untried, intN); i >= 0 {
			return ready[i], true
		}
	}
	return ready[random(len(ready), intN)], true
}
