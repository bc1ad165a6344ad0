package route

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

// maxAncestors is the most that a policy's status can hold.
const maxAncestors = 16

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

// A backendUse says that a route on a Gateway leads to a backend with a policy.
type backendUse struct {
	backend, gateway api.Key
}

func (j *job) useBackends(state *routeState) {
	for _, backend := range j.governed {
		for _, a := range state.route.attachments {
			if a.refused == nil {
				state.uses = append(state.uses, backendUse{backend, *a.gateway})
			}
		}
	}
	j.countUses(state.uses, +1)
}

func (c *Compiler) countUses(uses []backendUse, delta int) {
	for _, use := range uses {
		counts := c.backendUses[use.backend]
		if counts == nil {
			counts = map[api.Key]int{}
			c.backendUses[use.backend] = counts
		}
		if counts[use.gateway] += delta; counts[use.gateway] == 0 {
			delete(counts, use.gateway)
		}
		if len(counts) == 0 {
			delete(c.backendUses, use.backend)
		}
		c.touch(fact{use.backend, policiesOn})
	}
}

// reportPolicy gives a policy a status for each Gateway that reaches one of its
// targets. Outside a controller, a target that none reaches stands in for them.
func (j *job) reportPolicy() {
	p := j.policies[j.key]
	if p == nil {
		j.report(j.key, nil, nil)
		return
	}
	faults := map[api.Key]*fault{}
	for _, ref := range targetsOf(p.object) {
		backend := targetKey(ref, j.key.Namespace)
		j.read(fact{backend, policiesOn})
		ancestors := slices.Collect(maps.Keys(j.backendUses[backend]))
		if len(ancestors) == 0 && j.options.controller == "" {
			ancestors = []api.Key{backend}
		}
		f := j.checkTarget(p, backend, ref.SectionName)
		for _, ancestor := range ancestors {
			faults[ancestor] = faults[ancestor].and(f)
		}
	}

	var status api.Status
	var ancestors []api.AncestorStatus
	for _, key := range slices.SortedFunc(maps.Keys(faults), api.Key.Compare) {
		c := conditionsOf(p.object)
		c.holds(accepted, cmp.Or(faults[key], p.invalid))
		c.holds(resolvedRefs, p.unresolved)
		ref := api.ParentRef{Group: new(key.Group), Kind: key.Kind, Namespace: key.Namespace, Name: key.Name}
		ancestors = append(ancestors, api.AncestorStatus{AncestorRef: ref, ControllerName: j.draft.controller, Conditions: c.list})
		status = &api.PolicyStatus{Ancestors: ancestors[:min(len(ancestors), maxAncestors)]}
	}
	j.report(j.key, p.object, status)
}

func (j *job) checkTarget(p *policy, backend api.Key, section string) *fault {
	if winner := j.policyFor(j.key.Kind, backend, section); winner != p {
		return faultf("Conflicted", "the older %s has the same target", winner.object.Key())
	}
	if !isCore(backend, "Service") {
		if j.options.backendKinds[kindOf(backend)] == nil {
			return faultf("Invalid", "target %s has the kind %s, which is not supported", backend.Name, kindName(backend))
		}
		return nil
	}
	service, ok := j.get(backend).(*api.Service)
	switch {
	case !ok && !j.assumes(backend, "exists"):
		return faultf("TargetNotFound", "%s does not exist", backend)
	case ok && section != "" && !slices.ContainsFunc(service.Spec.Ports, func(port api.ServicePort) bool { return port.Name == section }):
		return faultf("TargetNotFound", "%s has no port named %s", backend, section)
	}
	return nil
}
