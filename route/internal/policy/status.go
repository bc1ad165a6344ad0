package policy

import (
	"cmp"
	"maps"
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// maxAncestors is the most that a policy's status can hold.
const maxAncestors = 16

// Status gives a policy an entry for each Gateway that reaches one of its targets.
// It returns nil if there is no entry.
func (s *Stage) Status(r *store.Reader, p *Policy) api.Status {
	faults := map[api.Key]*status.Fault{} // by ancestor
	for _, ref := range p.Effect.targets {
		at := p.Effect.attachmentAt(ref)
		ancestors := s.gateways.All(r.Task, at.target)
		if len(ancestors) == 0 && !s.options.OnlyUsedTargets {
			ancestors = []api.Key{at.target}
		}
		f := s.checkTarget(r, p, at)
		for _, ancestor := range ancestors {
			faults[ancestor] = faults[ancestor].And(f)
		}
	}
	if len(faults) == 0 {
		return nil
	}

	result := new(api.PolicyStatus)
	ancestors := slices.SortedFunc(maps.Keys(faults), api.Key.Compare)
	for _, key := range ancestors[:min(len(ancestors), maxAncestors)] {
		result.Ancestors = append(result.Ancestors, api.AncestorStatus{
			AncestorRef:    api.ParentRef{Group: new(key.Group), Kind: key.Kind, Namespace: key.Namespace, Name: key.Name},
			ControllerName: s.options.Controller,
			Conditions:     status.PolicyAncestor(p.Object.Meta().Generation, cmp.Or(faults[key], p.invalid), p.unresolved),
		})
	}
	return result
}

func (s *Stage) checkTarget(r *store.Reader, p *Policy, at attachment) *status.Fault {
	if winner := s.rivals.First(r.Task, at); winner.key != p.Effect.key {
		return status.Faultf(status.Conflicted, "the older %s has the same target", winner.key)
	}
	if !spec.IsCore(at.target, "Service") {
		if !s.options.IsBackendKind(spec.KindOf(at.target)) {
			return status.Faultf(status.Invalid, "target %s has the kind %s, which is not supported", at.target.Name, spec.KindName(at.target))
		}
		return nil
	}
	if service := r.Service(at.target); service != nil {
		return checkPorts(r, p, at, service.Ports)
	}
	if r.Assume(at.target, "exists") {
		return nil
	}
	return status.Faultf(status.TargetNotFound, "%s does not exist", at.target)
}

// checkPorts checks the ports of a Service that a policy targets.
func checkPorts(r *store.Reader, p *Policy, at attachment, ports []api.ServicePort) *status.Fault {
	var targeted, tcp int
	for _, port := range ports {
		if at.section == "" || at.section == port.Name {
			targeted++
			if cmp.Or(port.Protocol, "TCP") == "TCP" {
				tcp++
			}
		}
	}
	switch {
	case at.section != "" && targeted == 0:
		return status.Faultf(status.TargetNotFound, "%s has no port named %s", at.target, at.section)
	case p.Effect.tls == nil || tcp == targeted:
	case tcp == 0:
		return status.Faultf(status.Invalid, "TLS needs TCP, and the policy targets no TCP port of %s", at.target)
	default:
		r.Warn(p.Object, "the policy has no effect on the ports of %s that are not for TCP", at.target)
	}
	return nil
}
