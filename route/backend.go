package route

import (
	"slices"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/resolve"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/target"
)

// A Backend is a resolved reference to where traffic goes: a destination of a
// rule, a mirror, or an auth server.
type Backend struct {
	// A table holds a Backend or more for each rule, so this points into the
	// objects and copies nothing.
	route  *Route
	ref    *target.BackendRef
	port   *api.ServicePort // nil unless a Service has it
	weight int
	extras *backendExtras // never nil
}

// backendExtras hold what most backends lack. Those share plainBackend.
type backendExtras struct {
	chain
	resolve.BackendSettings
}

var plainBackend backendExtras

// Ref returns the reference with its kind and namespace filled in. A reference to an
// XBackend needs no port.
func (b *Backend) Ref() target.BackendRef {
	if b.isZero() {
		return target.BackendRef{}
	}
	return resolve.FullRef(*b.ref, b.route.Namespace)
}

func (b *Backend) key() api.Key {
	return spec.BackendKey(*b.ref, b.route.Namespace)
}

// Weight returns the backend's share of its rule's traffic, relative to others.
func (b *Backend) Weight() int {
	if b.isZero() {
		return 0
	}
	return b.weight
}

// Err returns why the reference does not resolve, or nil. An unresolved backend
// keeps its share of traffic, and fails it.
func (b *Backend) Err() error {
	if b.isZero() {
		return errNoSuchBackend
	}
	return b.extras.Unresolved.Err()
}

// Filters returns the filters that run after the rule's, for this backend alone.
func (b *Backend) Filters() []filter.Filter {
	if b.isZero() {
		return nil
	}
	return slices.Clone(b.extras.filters)
}

// AppProtocol returns the appProtocol of the Service's port, if it has one.
func (b *Backend) AppProtocol() string {
	if b == nil || b.port == nil {
		return ""
	}
	return b.port.AppProtocol
}

// ExternalAddress returns the "host:port" of an ExternalName Service or of an
// XBackend's external hostname. It is "" for a backend that has endpoints.
func (b *Backend) ExternalAddress() string {
	if b.isZero() {
		return ""
	}
	return b.extras.External
}

// Protocol returns the protocol of an XBackend, such as "H2C", if it names one.
func (b *Backend) Protocol() string {
	if b.isZero() {
		return ""
	}
	return string(b.extras.Protocol)
}

// HTTPVersion returns the major version of HTTP that an XBackend's protocol demands
// for every request, or 0 if the proxy may choose. With 2, a request to switch
// protocols must lose its Upgrade header.
func (b *Backend) HTTPVersion() int {
	switch {
	case b.isZero():
	case b.extras.Protocol.OnlyHTTP1():
		return 1
	case b.extras.Protocol.OnlyHTTP2():
		return 2
	}
	return 0
}

// SpeaksHTTP2 reports whether the backend's protocol or appProtocol asks for HTTP/2.
// Beside the standard kubernetes.io/h2c, it knows h2c, http2 and grpc, which service
// meshes made common. Like all service names, they may have any letter case.
func (b *Backend) SpeaksHTTP2() bool {
	return resolve.AsksForHTTP2(b.AppProtocol()) || b.HTTPVersion() == 2
}
