package policy

import (
	"encoding/json"
	"reflect"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// Gateway API has two kinds of policies of its own. They attach like any other. This
// file has only what they say: the value of one is a *TLS, and of the other its spec.

// BackendTLS is the kind BackendTLSPolicy.
var BackendTLS = &Kind{GroupKind: api.GroupKind{Group: api.GroupGateway, Kind: "BackendTLSPolicy"}, Targets: Backends, order: -2}

var backendTraffic = &Kind{GroupKind: api.GroupKind{Group: api.GroupExperimental, Kind: "XBackendTrafficPolicy"}, Targets: Backends, order: -1}

// builtinKindsFor returns those that mean something to a kind of route.
func builtinKindsFor(routeKind string) []*Kind {
	switch {
	case spec.CarriesRequests(routeKind):
		return builtinKinds
	case routeKind == spec.TCPRoute, routeKind == spec.UDPRoute:
		return nil
	}
	return builtinKinds[:1] // also for the auth servers of a listener
}

var builtinKinds = []*Kind{BackendTLS, backendTraffic}

// compileBuiltin compiles a policy of a built-in kind, and returns its targets.
func (p *Policy) compileBuiltin(r *store.Reader) []api.TargetRef {
	e := p.Effect
	e.value.Atomic = true
	if object, ok := p.Object.(*api.BackendTLSPolicy); ok {
		var t *TLS
		t, p.invalid, p.unresolved = NewTLS(r, e.Key, &object.Spec.Validation)
		e.value.Any = t
		return object.Spec.TargetRefs
	}
	settings := &p.Object.(*api.XBackendTrafficPolicy).Spec
	p.invalid = status.FaultIn(status.Invalid, "retryConstraint", settings.RetryConstraint.Validate())
	if sessions := settings.SessionPersistence; sessions != nil {
		p.invalid = p.invalid.And(status.FaultIn(status.Invalid, "sessionPersistence", sessions.Validate()))
	}
	if p.invalid == nil {
		e.value.Any = settings
	}
	return settings.TargetRefs
}

// TLS returns what a BackendTLSPolicy in s asks for, or nil.
func (s *Set) TLS() *TLS { return valueOf[*TLS](s, BackendTLS) }

// Traffic returns what an XBackendTrafficPolicy in s asks for, or nil.
func (s *Set) Traffic() *api.BackendTrafficPolicySpec {
	return valueOf[*api.BackendTrafficPolicySpec](s, backendTraffic)
}

func valueOf[T any](s *Set, kind *Kind) (value T) {
	if e := s.Of(kind.GroupKind); e != nil {
		value, _ = e.Value.(T)
	}
	return value
}

func sameBuiltin(a, b any) bool {
	if t, ok := a.(*TLS); ok {
		u, _ := b.(*TLS)
		return t.Equal(u)
	}
	return reflect.DeepEqual(a, b)
}

func builtinSettings(value any) json.RawMessage {
	fields := map[string]any{}
	switch value := value.(type) {
	case *TLS:
		fields["validation"] = value.Validation
	case *api.BackendTrafficPolicySpec:
		if value.RetryConstraint != nil {
			fields["retryConstraint"] = value.RetryConstraint
		}
		if value.SessionPersistence != nil {
			fields["sessionPersistence"] = value.SessionPersistence
		}
	}
	data, _ := json.Marshal(fields) // these types hold nothing that JSON cannot
	return data
}
