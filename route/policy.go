package route

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/policy"
)

// A PolicyKind is a kind of policy, which routekit attaches as upstream's GEP-713 says.
// Spec is what a policy's settings are decoded into, and Value what they compile to.
//
// Traffic passes a GatewayClass, a Gateway, perhaps a ListenerSet, a listener, a route,
// a rule, a backend and its port. Each has room for one policy of a kind: the oldest
// takes it, and others are Conflicted. Along that path a lower policy beats a higher
// one, unless the higher one overrides.
type PolicyKind[Spec, Value any] struct {
	Kind api.GroupKind
	// Targets are what its targetRefs, or its targetRef, may name. A target in another
	// namespace needs a ReferenceGrant.
	Targets PolicyTargets
	// Compile gets a policy's spec without its targets, decoded as for [WithFilterKind].
	// An error makes the policy invalid.
	//
	// If the effective Value is a [filter.Filter], [Gateway.Decide] applies it before the
	// rule's filters. For a kind with TargetBackends it waits until the backend is
	// picked, and comes before that backend's filters.
	Compile func(*Reader, *Spec) (Value, error)

	// Inherited lets a policy wrap its settings in a field "defaults" or "overrides".
	// Settings without a wrapper are defaults.
	Inherited bool
	// Merge lays the value that wins over the one that loses. It must change neither,
	// and be safe for concurrent use. If it is nil, the winner counts whole.
	Merge func(loser, winner Value) Value
	// Atomic, if set, reports a policy that does not merge with those below it. It
	// is for kinds whose policies choose their strategy.
	Atomic func(Value) bool

	// FailOpen has an invalid policy passed over. Otherwise all traffic that passes its
	// target gets 500, or is refused.
	FailOpen bool
	// ClassNamespaces are the namespaces whose policies may target a GatewayClass, and
	// so affect everyone's traffic. A policy without a namespace always may.
	ClassNamespaces []string
}

// PolicyTargets is a set of the places that a policy can attach to.
type PolicyTargets uint

// The places, to be joined with |.
const (
	TargetGatewayClasses = PolicyTargets(policy.Classes)
	TargetGateways       = PolicyTargets(policy.Gateways)
	TargetListenerSets   = PolicyTargets(policy.ListenerSets)
	TargetListeners      = PolicyTargets(policy.Listeners) // a Gateway or ListenerSet with a sectionName
	TargetRoutes         = PolicyTargets(policy.Routes)    // of any of the five kinds
	TargetRules          = PolicyTargets(policy.Rules)     // a route with a sectionName
	TargetBackends       = PolicyTargets(policy.Backends)  // a sectionName names a Service's port
)

// WithPolicyKind attaches the policies of one kind, and gives them a status. Kinds that
// are filters run in the order of their options. It cannot replace BackendTLSPolicy or
// XBackendTrafficPolicy.
func WithPolicyKind[Spec, Value any](kind *PolicyKind[Spec, Value]) Option {
	if kind == nil {
		return nil
	}
	k := *kind
	erased := policy.Kind{
		GroupKind: k.Kind, Targets: policy.Levels(k.Targets),
		Inherited: k.Inherited, FailOpen: k.FailOpen, ClassNamespaces: slices.Clone(k.ClassNamespaces),
		Compile: decoding(k.Compile, func(v Value) (policy.Value, error) {
			return policy.Value{Any: v, Atomic: k.Merge == nil || k.Atomic != nil && k.Atomic(v)}, nil
		}),
		Merge: func(loser, winner any) any {
			l, _ := loser.(Value)
			w, _ := winner.(Value)
			return k.Merge(l, w)
		},
	}
	return func(o *options) {
		o.policyKinds = append(slices.DeleteFunc(o.policyKinds, func(other policy.Kind) bool { return other.GroupKind == k.Kind }), erased)
	}
}

// For returns the effective value for the traffic from a listener through a rule to one
// of its backends. A nil backend, or a nil rule too, ends the path there. It reports
// false if no policy applies, or if an invalid one makes the traffic fail.
//
// Policies are merged the first time that a path is asked for. After that For takes no
// lock and allocates nothing.
func (k *PolicyKind[Spec, Value]) For(l *Listener, rule *Rule, backend *Backend) (value Value, ok bool) {
	if k == nil {
		return value, false
	}
	if e := l.policiesOn(rule, backend).Of(k.Kind); e != nil && e.Fails == nil {
		value, ok = e.Value.(Value)
	}
	return value, ok
}

// policiesOn returns the policies of the caller's kinds on a path, or nil.
func (l *Listener) policiesOn(rule *Rule, backend *Backend) *policy.Set {
	set := l.orEmpty().policies
	if !rule.isZero() {
		set = set.Over(rule.extras.Policies)
	}
	if !backend.isZero() {
		set = set.Over(backend.extras.Policies)
	}
	return set
}

// An EffectivePolicy is what the policies of one kind come to on one path.
type EffectivePolicy struct {
	Kind api.GroupKind
	// Summary is that of a value which is a [filter.Describer], and otherwise the
	// settings of the sources.
	Summary string
	// Sources make it up, and Beaten have no part in it. The highest comes first.
	Sources, Beaten []PolicySource
	// Err is set if an invalid policy makes the traffic fail. Sources are then the
	// invalid ones.
	Err error
}

// A PolicySource is one policy at one of its targets.
type PolicySource struct {
	Policy, Target api.Key
	Section        string
	Overrides      bool
	// Settings are as written, without the targets and without a wrapper.
	Settings json.RawMessage
}

// String names the policy and its target, and says if it overrides.
func (s PolicySource) String() string {
	words := []string{s.Policy.String(), "on", s.Target.String()}
	if s.Section != "" {
		words = append(words, "section", s.Section)
	}
	if s.Overrides {
		words = append(words, "(overrides)")
	}
	return strings.Join(words, " ")
}

// Policies returns the effective policy of each kind on a path, as [PolicyKind.For]
// takes it. BackendTLSPolicy and XBackendTrafficPolicy come last. It is for people and
// for other data planes, and not for each request.
func (l *Listener) Policies(rule *Rule, backend *Backend) (list []EffectivePolicy) {
	all := l.policiesOn(rule, backend).All()
	if !backend.isZero() {
		all = slices.Concat(all, backend.extras.Builtin.All())
	}
	for _, e := range all {
		if e.Kind == policy.BackendTLS && l.orEmpty().Passthrough {
			continue
		}
		if described := describePolicy(&e); len(described.Sources) > 0 {
			list = append(list, described)
		}
	}
	return list
}

func describePolicy(e *policy.Effective) EffectivePolicy {
	described := EffectivePolicy{Kind: e.Kind.GroupKind, Err: e.Fails.Err()}
	var settings []string
	for i, layer := range e.Layers {
		source := PolicySource{layer.Key, layer.At.Target, layer.At.Section, layer.Overrides, layer.Settings()}
		if e.Counts(i) {
			described.Sources, settings = append(described.Sources, source), append(settings, string(source.Settings))
		} else {
			described.Beaten = append(described.Beaten, source)
		}
	}
	described.Summary = strings.Join(settings, " and ")
	if describer, ok := e.Value.(filter.Describer); ok {
		described.Summary = describer.Describe().Summary
	}
	return described
}
