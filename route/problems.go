package route

import (
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
)

// Problems returns the faults that statuses report, as errors, and what was
// passed over, as warnings. They are ordered by file and line.
func (t *Table) Problems() []api.Problem {
	t = t.orEmpty()
	var list []api.Problem
	hasRoutes := false
	for r := range t.routes.Values() {
		hasRoutes = true
		list = append(list, r.problems()...)
	}
	for r := range t.reports.Values() {
		hasRoutes = hasRoutes || r.object.Key().Group == api.GroupKnative
		list = append(list, status.Problems(r.object, r.status)...)
	}
	for n := range t.notes.Values() {
		list = append(list, n.Warnings...)
	}
	if !hasRoutes {
		message := "the input holds no route"
		if t.controller != "" && t.controller != defaultController {
			message += " for the Gateways of " + t.controller
		}
		list = append(list, api.Problem{Severity: api.SeverityWarning, Code: api.CodeNoRoutes, Message: message})
	}
	slices.SortFunc(list, status.CompareProblems)
	return slices.CompactFunc(list, func(a, b api.Problem) bool { return status.CompareProblems(a, b) == 0 })
}

// problems places each fault at the reference or rule that has it, where the
// status can only list them all for each parent.
func (r *Route) problems() (list []api.Problem) {
	onGateways := len(r.attachments) == 0 // a mesh needs no ReferenceGrants
	for _, a := range r.attachments {
		onGateways = onGateways || !a.Unchecked
		if a.Refused != nil {
			p := status.ProblemAt(r.Object, status.NoRule)
			p.Line = r.Object.Meta().Source.ParentRefLine(r.indexOf(a.Ref))
			p.Message = status.Describe(status.Accepted, status.False, a.Refused)
			if a.Unchecked {
				p.Severity, p.Code, p.Message = api.SeverityNotice, api.CodeUnchecked, "not checked, because "+a.Refused.Message
			}
			list = append(list, p)
		}
	}
	for i := range r.Rules {
		extras, p := r.Rules[i].extras, status.ProblemAt(r.Object, i)
		if f := extras.Unresolved; f != nil && (onGateways || f.Reason != status.RefNotPermitted) {
			p.Message = status.Describe(status.ResolvedRefs, status.False, f)
			list = append(list, p)
		}
		if f := extras.Invalid; f != nil {
			p.Message = status.Describe(status.Accepted, status.False, f)
			if r.hasValidRule {
				p.Message = status.Describe(status.PartiallyInvalid, status.True, f)
			}
			if extras.BadMatch > 0 {
				p.Line = r.Object.Meta().Source.MatchLine(i, extras.BadMatch-1)
			}
			list = append(list, p)
		}
	}
	return list
}

// indexOf returns the place of a reference in parentRefs, or -1 for that of a
// default Gateway.
func (r *Route) indexOf(ref *api.ParentRef) int {
	refs := spec.RouteOf(r.Object).ParentRefs
	for i := range refs {
		if &refs[i] == ref {
			return i
		}
	}
	return -1
}
