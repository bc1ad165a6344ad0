package route

import (
	"cmp"
	"maps"
	"slices"

	"github.com/routekit/routekit/route/api"
)

// maxAncestors is the most that a policy's status can hold.
const maxAncestors = 16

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
	if service, ok := j.get(backend).(*api.Service); ok {
		return j.checkPorts(p, service, section)
	}
	if j.assumes(backend, "exists") {
		return nil
	}
	return faultf("TargetNotFound", "%s does not exist", backend)
}

// checkPorts checks the ports of a Service that a policy targets.
func (j *job) checkPorts(p *policy, service *api.Service, section string) *fault {
	var targeted, tcp int
	for _, port := range service.Spec.Ports {
		if section == "" || section == port.Name {
			targeted++
			if cmp.Or(port.Protocol, "TCP") == "TCP" {
				tcp++
			}
		}
	}
	switch {
	case section != "" && targeted == 0:
		return faultf("TargetNotFound", "%s has no port named %s", service.Key(), section)
	case p.tls == nil || tcp == targeted:
	case tcp == 0:
		return faultf("Invalid", "TLS needs TCP, and the policy targets no TCP port of %s", service.Key())
	default:
		j.warn(p.object, "the policy has no effect on the ports of %s that are not for TCP", service.Key())
	}
	return nil
}
