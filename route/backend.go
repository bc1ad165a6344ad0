package route

import (
	"cmp"
	"slices"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/retry"
	"github.com/routekit/routekit/route/api"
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
	unresolved   *fault
	externalName string
	tls          *backendTLS
	constraint   *retry.Constraint
	sessions     *target.SessionScope
}

var plainBackend backendExtras

// Ref returns the reference with its kind and namespace filled in.
func (b *Backend) Ref() target.BackendRef {
	if b.isZero() {
		return target.BackendRef{}
	}
	key := b.key()
	return target.BackendRef{Group: key.Group, Kind: key.Kind, Namespace: key.Namespace, Name: key.Name, Port: b.ref.Port}
}

func (b *Backend) key() api.Key {
	return backendKey(*b.ref, b.route.Namespace)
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
	return b.extras.unresolved.err()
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

// edit returns extras that are the backend's own.
func (b *Backend) edit() *backendExtras {
	if b.extras == &plainBackend {
		b.extras = new(backendExtras)
	}
	return b.extras
}

// maxWeight is the CRDs' limit, which keeps a sum of weights from overflowing.
const maxWeight = 1_000_000

func (b *ruleBuilder) buildBackend(backend *Backend, spec *api.BackendRef, sessions *target.SessionScope) {
	b.resolve(backend, &spec.BackendRef)
	if spec.Weight != nil {
		if backend.weight = min(max(*spec.Weight, 0), maxWeight); backend.weight != *spec.Weight {
			b.invalid = b.invalid.and(faultf("UnsupportedValue", "weight %d is not between 0 and %d", *spec.Weight, maxWeight))
		}
	}
	if len(spec.Filters) > 0 {
		if !carriesRequests(b.key.Kind) {
			b.invalid = b.invalid.and(faultf("UnsupportedValue", "a %s has no filters", b.key.Kind))
		}
		backend.edit().chain = b.chain(spec.Filters, true)
	}
	if sessions != nil { // the rule's setting beats a policy's
		backend.edit().sessions = sessions
	}
}

// resolve sets backend from a reference.
func (b *ruleBuilder) resolve(backend *Backend, ref *target.BackendRef) {
	*backend = Backend{route: b.target.Route, ref: ref, weight: 1, extras: &plainBackend}
	f := b.find(backend)
	if f == nil {
		b.applyPolicies(backend)
		f = backend.checkAppProtocol()
	}
	if f != nil {
		backend.edit().unresolved = f
		b.unresolved = b.unresolved.and(f)
	}
}

// checkAppProtocol finds the standard values of appProtocol that the route cannot
// speak. Any other value is a name that Kubernetes gives no meaning.
func (b *Backend) checkAppProtocol() *fault {
	const webSocket, secureWebSocket = "kubernetes.io/ws", "kubernetes.io/wss"
	switch protocol, kind := b.AppProtocol(), b.route.Kind; {
	case kind == grpcRoute && (protocol == webSocket || protocol == secureWebSocket):
		return faultf("UnsupportedProtocol", "port %d of %s speaks %s, which cannot carry gRPC", b.ref.Port, b.key(), protocol)
	case kind == httpRoute && protocol == secureWebSocket && b.extras.tls == nil:
		return faultf("UnsupportedProtocol", "port %d of %s speaks %s, which needs a BackendTLSPolicy", b.ref.Port, b.key(), protocol)
	}
	return nil
}

func (b *ruleBuilder) find(backend *Backend) *fault {
	key := backend.key()
	check := b.options.backendKinds[kindOf(key)]
	if check == nil && !isCore(key, "Service") {
		return faultf("InvalidKind", "backend %s has the kind %s, which is not supported", key.Name, kindName(key))
	}
	if f := b.permit(b.key, key); f != nil {
		return f
	}
	object := b.get(key)
	if check != nil {
		if err := check(key, object); err != nil {
			return faultf("BackendNotFound", "%s: %v", key, err)
		}
		return nil
	}
	service, ok := object.(*api.Service)
	switch {
	case ok:
		return b.findPort(backend, service)
	case b.assumes(key, "exists"):
		return nil
	}
	return faultf("BackendNotFound", "%s does not exist", key)
}

func (b *ruleBuilder) findPort(backend *Backend, service *api.Service) *fault {
	if service.Spec.Type == "ExternalName" {
		if !b.options.externalNames {
			return faultf("BackendNotFound", "%s has the type ExternalName, which is not allowed", service.Key())
		}
		backend.edit().externalName = service.Spec.ExternalName
		if len(service.Spec.Ports) == 0 {
			return nil
		}
	}
	want := "TCP"
	if b.key.Kind == udpRoute {
		want = "UDP"
	}
	var other *api.ServicePort
	for i := range service.Spec.Ports {
		if port := &service.Spec.Ports[i]; port.Port == backend.ref.Port {
			if cmp.Or(port.Protocol, "TCP") == want {
				backend.port = port
				return nil
			}
			other = port
		}
	}
	switch {
	case other == nil:
		return faultf("BackendNotFound", "%s has no port %d", service.Key(), backend.ref.Port)
	case other.Protocol == "":
		b.warn(b.target.Route.Object, "port %d of %s names no protocol, so a cluster would take it for TCP", other.Port, service.Key())
		backend.port = other
		return nil
	}
	return faultf("UnsupportedProtocol", "port %d of %s is for %s, not %s", other.Port, service.Key(), other.Protocol, want)
}
