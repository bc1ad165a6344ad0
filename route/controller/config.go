package controller

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// Config says what a controller serves and writes. Name, LeaseNamespace and
// Serve are required. All replicas should have the same Config.
type Config struct {
	// Name is the controllerName of the GatewayClasses to serve, such as
	// "example.com/gateway".
	Name string

	// LeaseNamespace is where the replicas keep their Leases.
	LeaseNamespace string

	// Serve receives each table, one call at a time, and returns once the data
	// plane follows it. The Update method of a proxy.Proxy is such a function.
	//
	// A *proxy.ListenError in its error makes Programmed False for the listeners
	// on that port, and any other error for every Gateway. Serve is then called
	// again every two seconds, until it succeeds.
	Serve func(*route.Table) error

	// State receives the endpoints of backends. Share it with the data plane.
	State *route.State

	// Options are passed to the compiler.
	Options []route.Option

	// Kinds are watched and compiled beside the kinds that routekit reads, and
	// beside those that [route.KindsOf] finds in Options.
	Kinds []api.GroupKind

	// Namespaces limits the controller to the objects of these namespaces, and
	// those that have none. Empty means all.
	Namespaces []string

	// KeepData picks the Secrets and ConfigMaps that extensions need whole. Of
	// the others only tls.crt, tls.key and ca.crt are kept. It is called from
	// several goroutines.
	KeepData func(key api.Key, labels map[string]string) bool

	// Observe sees each batch of changes before it is compiled, with nil for a
	// deleted object. It must not change the objects. Observe, Serve and the
	// functions in Options all run on one goroutine.
	Observe func(changes map[api.Key]api.Object)

	// Ready, if set, gives routes the condition Ready.
	Ready *ReadyConfig

	// DNS, if set, keeps a DNSEndpoint for each route that asks for records.
	DNS *route.DNSOptions

	// GatewayServices gives each Gateway a Service, NAME-routekit, that leads
	// to its addresses.
	GatewayServices bool

	// Knative reconciles Knative Routes, in place of Knative's own controller.
	Knative bool
}

// ReadyConfig says when a route is Ready. With the zero value, every replica
// must serve the route, and every endpoint of its backends must be ready.
type ReadyConfig struct {
	Replicas  route.Threshold
	Endpoints route.Threshold // for each backend

	// Replica names this replica, and must differ from the others' names. A
	// process that restarts under its old name takes its own place. Empty means
	// the host's name.
	Replica string

	// Timeout is how long a silent replica still counts. Until then it may be
	// serving an old table, so new routes wait for it. Zero means five minutes.
	Timeout time.Duration
}

// withDefaults checks c, and returns a copy that the caller cannot change.
func (c Config) withDefaults() (Config, error) {
	if domain, path, _ := strings.Cut(c.Name, "/"); path == "" || validation.IsDNS1123Subdomain(domain) != nil {
		return c, fmt.Errorf("Config.Name is %q: want a domain and a path, such as example.com/gateway", c.Name)
	}
	if validation.IsDNS1123Label(c.LeaseNamespace) != nil {
		return c, fmt.Errorf("Config.LeaseNamespace is %q: want the name of a namespace", c.LeaseNamespace)
	}
	if c.Serve == nil {
		return c, errors.New("Config.Serve is nil: want a function that receives each table")
	}
	for _, namespace := range c.Namespaces {
		if validation.IsDNS1123Label(namespace) != nil {
			return c, fmt.Errorf("Config.Namespaces has %q: want names of namespaces", namespace)
		}
	}
	for _, kind := range c.Kinds {
		if kind.Kind == "" || kind.Group != "" && validation.IsDNS1123Subdomain(kind.Group) != nil {
			return c, fmt.Errorf("Config.Kinds has %+v: want a kind, and a group without a version", kind)
		}
	}
	if c.DNS != nil {
		c.DNS = new(*c.DNS)
		if _, err := route.Compile(nil).DNS(*c.DNS); err != nil {
			return c, fmt.Errorf("Config.DNS: %w", err)
		}
	}
	if c.Ready != nil {
		ready, err := c.Ready.withDefaults()
		if err != nil {
			return c, err
		}
		c.Ready = &ready
	}
	c.State = cmp.Or(c.State, new(route.State))
	c.Kinds, c.Options = slices.Concat(c.Kinds, route.KindsOf(c.Options...)), slices.Clone(c.Options)
	c.Namespaces = slices.Compact(slices.Sorted(slices.Values(c.Namespaces)))
	return c, nil
}

func (r ReadyConfig) withDefaults() (_ ReadyConfig, err error) {
	if r.Timeout = cmp.Or(r.Timeout, 5*time.Minute); r.Timeout < time.Second {
		return r, fmt.Errorf("ReadyConfig.Timeout is %v: want at least a second", r.Timeout)
	}
	if r.Replica == "" {
		r.Replica, err = os.Hostname()
	}
	return r, err
}
