package route

import (
	"errors"
	"net/netip"
	"slices"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/extend"
	"github.com/routekit/routekit/route/internal/listener"
	"github.com/routekit/routekit/route/internal/policy"
	"github.com/routekit/routekit/route/internal/resolve"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// An Option changes how objects are compiled. A nil Option changes nothing.
//
// A function given as an option is asked when the object that needs it is
// compiled. To make a [Compiler] ask again, Put that object again.
type Option func(*options)

type options struct {
	assume         bool
	limits         store.Limits
	ambiguousPaths bool
	trustBundleAPI func() bool
	listeners      listener.Options
	rules          resolve.Options

	filterKinds      map[api.GroupKind]extend.Func[resolve.Extension]
	destinationKinds map[api.GroupKind]extend.Func[resolve.Destination]
	policyKinds      []policy.Kind
}

func newOptions(list []Option) options {
	o := options{rules: resolve.Options{
		Match:        match.Options{Extensions: map[string]func(string) (match.Func, error){}},
		Filters:      map[api.GroupKind]func(api.Key, api.Object) (filter.Filter, error){},
		BackendKinds: map[api.GroupKind]func(api.Key, api.Object) error{},
	}}
	o.filterKinds, o.destinationKinds = map[api.GroupKind]extend.Func[resolve.Extension]{}, map[api.GroupKind]extend.Func[resolve.Destination]{}
	for _, option := range list {
		if option != nil {
			option(&o)
		}
	}
	o.settleFeatures()
	return o
}

// WithControllerName compiles only the Gateways whose GatewayClass names this
// controller, and leaves everything that belongs to others without a status.
// Without it every Gateway is compiled and no GatewayClass is needed.
func WithControllerName(name string) Option {
	return func(o *options) { o.listeners.Controller = name }
}

// WithFeatures lists upstream's names of the features that the data plane
// supports, for the status of a GatewayClass. See also [WithoutFeatures].
func WithFeatures(names ...string) Option {
	return func(o *options) { o.listeners.Features = slices.Compact(slices.Sorted(slices.Values(names))) }
}

// WithTrustBundleAPI tells whether the cluster serves ClusterTrustBundles. If not, a
// reference to one gets InvalidKind, and no GatewayClass lists that feature.
func WithTrustBundleAPI(served func() bool) Option {
	return func(o *options) { o.trustBundleAPI = served }
}

// AssumeMissing takes missing backends, certificates, Namespaces and
// Gateways to exist, and passes over unknown filters and parameters. It is for
// tools that read a part of a cluster's objects, never for serving traffic.
// [Table.Assumptions] lists what was assumed. ReferenceGrants never are.
func AssumeMissing() Option {
	return func(o *options) { o.assume = true }
}

// AllowExternalNames lets ExternalName Services, and XBackends with an external
// hostname, be backends. Whoever may create one can then make the gateway connect
// to any host that it reaches.
func AllowExternalNames() Option {
	return func(o *options) { o.rules.ExternalNames = true }
}

// KeepSlashes leaves repeated slashes in paths, which are merged otherwise.
func KeepSlashes() Option {
	return func(o *options) { o.rules.Match.KeepSlashes = true }
}

// AllowAmbiguousPaths forwards a path such as "/admin%2Fusers" even if a backend
// could read it as one that another rule guards. Without it that request gets 400.
// It is safe only if every backend reads paths exactly as the gateway does.
func AllowAmbiguousPaths() Option {
	return func(o *options) { o.ambiguousPaths = true }
}

// ShareHostnames lets an HTTPRoute and a GRPCRoute have the same hostname on one
// listener, where otherwise the newer is refused. On one hostname, exact paths rank
// first, then gRPC matches, then all other paths. So that this leaves requests to the
// HTTPRoute, a gRPC match without a service or method then asks for gRPC's content type.
func ShareHostnames() Option {
	return func(o *options) { o.rules.ShareHostnames = true }
}

// WithMatcher compiles the extension matches of one type. For CEL, pass "CEL"
// and Compile from package match/expr.
func WithMatcher(extensionType string, compile func(value string) (match.Func, error)) Option {
	return func(o *options) { o.rules.Match.Extensions[extensionType] = compile }
}

// WithMatchBudget multiplies the limits on what the regular expressions and CEL
// conditions of one route may cost. See [match.Budget]. Less than 1 means 1.
func WithMatchBudget(times int) Option {
	return func(o *options) { o.rules.MatchBudget = times }
}

// WithFilter resolves the ExtensionRef filters of one kind. The function gets
// the key that a rule or a listener refers to, and the compiled object with that key
// or nil. If it fails, that rule or listener answers 500 and its status shows the error.
// [WithFilterKind] can do more.
func WithFilter(kind api.GroupKind, resolve func(api.Key, api.Object) (filter.Filter, error)) Option {
	return func(o *options) { o.rules.Filters[kind] = resolve }
}

// WithBackendKind admits backends of one kind beside Services. The function
// gets the key that a rule refers to, once ReferenceGrants have permitted it,
// and the compiled object with that key or nil. If it fails, the backend's
// share gets 500 and the route's status shows the error.
//
// For the kind XBackend it replaces the built-in support. To supply a backend's
// endpoints too, see [WithDestinationKind].
func WithBackendKind(kind api.GroupKind, check func(api.Key, api.Object) error) Option {
	return func(o *options) { o.rules.BackendKinds[kind] = check }
}

// WithNamedAddresses resolves the NamedAddress values in address matches. A name
// for which it returns nothing is tried as name.namespace.svc.cluster.local,
// which stands for that Service's cluster IPs.
func WithNamedAddresses(lookup func(name string) []netip.Prefix) Option {
	return func(o *options) { o.rules.NamedAddress = lookup }
}

// WithAddresses gives each Gateway the addresses that it is served on. An error
// becomes the Gateway's status, with the reason AddressNotAssigned unless it
// wraps [ErrUnsupportedAddress] or [ErrAddressNotUsable]. Without this option a
// Gateway keeps the addresses of its status, or else has those of its spec.
//
// If the Gateway's spec asks for addresses, each request needs one of its own with
// that type, value and routability. Addresses that meet no request are dropped, and
// the condition AddressesAssigned lists the requests that are left. To serve on
// some of the addresses, return those and no error.
func WithAddresses(assign func(*api.Gateway) ([]api.Address, error)) Option {
	return func(o *options) {
		if o.listeners.Addresses = nil; assign != nil {
			o.listeners.Addresses = func(g *api.Gateway) ([]api.Address, *status.Fault) {
				addresses, err := assign(g)
				return addresses, addressFault(err)
			}
		}
	}
}

func addressFault(err error) *status.Fault {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ErrUnsupportedAddress):
		return status.Faultf(status.UnsupportedAddress, "%v", err)
	case errors.Is(err, ErrAddressNotUsable):
		return status.Faultf(status.AddressNotUsable, "%v", err)
	}
	return status.Faultf(status.AddressNotAssigned, "%v", err)
}

// Errors for the function given to [WithAddresses].
var (
	ErrUnsupportedAddress = errors.New("unsupported type of address")
	ErrAddressNotUsable   = errors.New("address cannot be used")
)
