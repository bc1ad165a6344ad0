package policy

import (
	"reflect"
	"slices"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// A Policy is a policy with its own references resolved.
type Policy struct {
	Object api.Object
	Effect *Effect

	invalid, unresolved *status.Fault
}

// An Effect is all that routes see of a policy. A change to the policy that leaves
// its effect alone recompiles no route, and proxies keep their connections.
type Effect struct {
	key     api.Key
	origin  match.Origin
	targets []api.TargetRef
	assumed []string

	tls     *TLS
	traffic *api.BackendTrafficPolicySpec // nil if the policy is invalid
}

func (e *Effect) equal(f *Effect) bool {
	return e.origin.Compare(f.origin) == 0 && slices.Equal(e.targets, f.targets) && slices.Equal(e.assumed, f.assumed) &&
		reflect.DeepEqual(e.traffic, f.traffic) && e.tls.Equal(f.tls)
}

// IsPolicy reports whether object is of a kind that [Compile] takes.
func IsPolicy(object api.Object) bool {
	switch object.(type) {
	case *api.BackendTLSPolicy, *api.XBackendTrafficPolicy:
		return true
	}
	return false
}

// Compile resolves and checks a policy.
func Compile(r *store.Reader, object api.Object) *Policy {
	p := &Policy{Object: object, Effect: &Effect{key: object.Key(), origin: spec.OriginOf(object)}}
	switch object := object.(type) {
	case *api.BackendTLSPolicy:
		p.compileTLS(r, &object.Spec)
	case *api.XBackendTrafficPolicy:
		p.compileTraffic(&object.Spec)
	}
	p.Effect.assumed = r.AssumedSince(0)
	return p
}

func (p *Policy) compileTraffic(settings *api.BackendTrafficPolicySpec) {
	p.Effect.targets = settings.TargetRefs
	p.invalid = status.FaultIn(status.Invalid, "retryConstraint", settings.RetryConstraint.Validate())
	if sessions := settings.SessionPersistence; sessions != nil {
		p.invalid = p.invalid.And(status.FaultIn(status.Invalid, "sessionPersistence", sessions.Validate()))
	}
	if p.invalid == nil {
		p.Effect.traffic = settings
	}
}
