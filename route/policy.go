package route

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

// A policy is a compiled BackendTLSPolicy or XBackendTrafficPolicy.
type policy struct {
	object     api.Object
	invalid    *fault
	unresolved *fault
	assumed    []string
	tls        *backendTLS
	traffic    *api.BackendTrafficPolicySpec
}

func targetsOf(object api.Object) []api.TargetRef {
	switch p := object.(type) {
	case *api.BackendTLSPolicy:
		return p.Spec.TargetRefs
	case *api.XBackendTrafficPolicy:
		return p.Spec.TargetRefs
	}
	return nil
}

// compilePolicy resolves a policy's own references. If its effect changed, the
// routes to its backends are compiled again.
func (j *job) compilePolicy() {
	old := j.policies[j.key]
	var p *policy
	switch object := j.object(j.key).(type) {
	case *api.BackendTLSPolicy:
		p = j.compileBackendTLS(object)
	case *api.XBackendTrafficPolicy:
		p = &policy{object: object, traffic: &object.Spec}
		p.invalid = unsupported("retryConstraint", object.Spec.RetryConstraint.Validate()).as("Invalid")
		if sessions := object.Spec.SessionPersistence; sessions != nil {
			p.invalid = p.invalid.and(unsupported("sessionPersistence", sessions.Validate()).as("Invalid"))
		}
	}
	j.schedule(policyStatusStage, j.key)
	if j.policies[j.key] = p; p == nil {
		delete(j.policies, j.key)
	}
	if old != nil && p != nil && old.actsLike(p) {
		p.tls = old.tls // proxies keep their connections
		return
	}
	for _, version := range []*policy{old, p} {
		if version != nil {
			for _, ref := range targetsOf(version.object) {
				j.touch(fact{targetKey(ref, j.key.Namespace), content})
			}
		}
	}
}

func (p *policy) actsLike(q *policy) bool {
	return compareAge(p.object, q.object) == 0 && slices.Equal(targetsOf(p.object), targetsOf(q.object)) &&
		slices.Equal(p.assumed, q.assumed) && reflect.DeepEqual(p.traffic, q.traffic) && p.tls.equal(q.tls)
}

// policyFor returns the policy of a kind that governs one section of a backend,
// or the whole of it for "": the oldest that targets just that.
func (c *Compiler) policyFor(kind string, backend api.Key, section string) (oldest *policy) {
	want := api.TargetRef{Group: backend.Group, Kind: backend.Kind, Name: backend.Name, SectionName: section}
	for key := range c.lists[fact{backend, policiesOn}] {
		p := c.policies[key]
		if key.Kind == kind && slices.Contains(targetsOf(p.object), want) && (oldest == nil || compareAge(p.object, oldest.object) < 0) {
			oldest = p
		}
	}
	return oldest
}

// applyPolicies gives a resolved backend its TLS, retry budget and sessions.
func (b *ruleBuilder) applyPolicies(backend *Backend) {
	if len(b.policies) == 0 {
		return
	}
	key := backend.key()
	if len(b.lists[fact{key, policiesOn}]) == 0 {
		return
	}
	b.governed = append(b.governed, key)

	p := b.policyFor("BackendTLSPolicy", key, "")
	if backend.port != nil {
		p = cmp.Or(b.policyFor("BackendTLSPolicy", key, backend.port.Name), p)
	}
	if p != nil && b.key.Kind != tcpRoute && b.key.Kind != udpRoute {
		backend.edit().tls = p.tls
		for _, text := range p.assumed {
			b.notes.assumed = append(b.notes.assumed, assumption{b.rule, text})
		}
	}

	if p := b.policyFor("XBackendTrafficPolicy", key, ""); p != nil && p.invalid == nil && carriesRequests(b.key.Kind) {
		backend.edit().constraint = p.traffic.RetryConstraint
		if sessions := p.traffic.SessionPersistence; sessions != nil {
			backend.edit().sessions = &target.SessionScope{Persistence: *sessions, Rule: b.target.identity(), FromPolicy: true}
		}
	}
}
