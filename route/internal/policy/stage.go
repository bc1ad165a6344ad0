package policy

import (
	"cmp"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/store"
)

// Options are the caller's choices that bear on policies.
type Options struct {
	// Controller signs statuses.
	Controller string
	// OnlyUsedTargets gives no status for a target that none of our routes reaches,
	// since it may be another controller's. Otherwise the target is its own ancestor.
	OnlyUsedTargets bool
	// IsBackendKind reports whether a kind other than Service may be a backend.
	IsBackendKind func(api.GroupKind) bool
}

// A Stage finds the policies on a backend, and the Gateways behind a policy.
type Stage struct {
	// Effects takes the effect of each policy, by the policy's key.
	Effects incr.Collection[api.Key, *Effect]
	// Uses takes what each route has to say of backends with policies, by the route's key.
	Uses incr.Collection[api.Key, *Uses]

	options  Options
	targeted incr.Set[api.Key]
	rivals   *incr.Index[attachment, *Effect]
	gateways *incr.Index[api.Key, api.Key] // by backend
}

// Uses says that a route leads from each of some Gateways to each of some backends.
type Uses struct {
	Gateways, Backends []api.Key
}

// An attachment is a place that has room for one policy.
type attachment struct {
	kind    string // of the policy
	target  api.Key
	section string // the name of a port, or "" for the whole target
}

// NewStage returns a stage that has no policies yet.
func NewStage(options Options) *Stage {
	s := &Stage{options: options}
	s.Effects.Equal, s.Uses.Equal = (*Effect).equal, incr.DeepEqual
	s.targeted = incr.NewSet(&s.Effects, func(e *Effect, add func(api.Key)) {
		for _, ref := range e.targets {
			add(e.attachmentAt(ref).target)
		}
	})
	s.rivals = incr.NewIndex(&s.Effects, func(e *Effect, add func(attachment, *Effect)) {
		for _, ref := range e.targets {
			add(e.attachmentAt(ref), e)
		}
	}, func(a, b *Effect) int { return a.origin.Compare(b.origin) })
	s.gateways = incr.NewIndex(&s.Uses, func(u *Uses, add func(backend, gateway api.Key)) {
		for _, backend := range u.Backends {
			for _, gateway := range u.Gateways {
				add(backend, gateway)
			}
		}
	}, api.Key.Compare)
	return s
}

func (e *Effect) attachmentAt(ref api.TargetRef) attachment {
	return attachment{e.key.Kind, spec.TargetKey(ref, e.key.Namespace), ref.SectionName}
}

// Backend is what policies ask of one backend. Either field may be nil.
type Backend struct {
	TLS     *TLS
	Traffic *api.BackendTrafficPolicySpec
}

// OnBackend returns what applies to a backend of a route of the given kind, and
// whether any policy targets that backend at all. The port may be nil.
func (s *Stage) OnBackend(r *store.Reader, routeKind string, backend api.Key, port *api.ServicePort) (b Backend, targeted bool) {
	if !s.targeted.Has(r.Task, backend) {
		return b, false
	}
	oldest := func(kind, section string) *Effect { return s.rivals.First(r.Task, attachment{kind, backend, section}) }
	if routeKind != spec.TCPRoute && routeKind != spec.UDPRoute {
		e := oldest("BackendTLSPolicy", "")
		if port != nil {
			e = cmp.Or(oldest("BackendTLSPolicy", port.Name), e)
		}
		if e != nil {
			b.TLS = e.tls
			r.Inherit(e.assumed...)
		}
	}
	if e := oldest("XBackendTrafficPolicy", ""); e != nil && spec.CarriesRequests(routeKind) {
		b.Traffic = e.traffic
	}
	return b, true
}

// GatewaysReaching returns, in order, the Gateways whose routes have a backend in their Uses.
func (s *Stage) GatewaysReaching(r *store.Reader, backend api.Key) []api.Key {
	return s.gateways.All(r.Task, backend)
}
