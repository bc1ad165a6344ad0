package route

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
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
		list = append(list, r.problems()...)
	}
	for n := range t.notes.Values() {
		list = append(list, n.warnings...)
	}
	if !hasRoutes {
		message := "the input holds no route"
		if t.controller != "" && t.controller != defaultController {
			message += " for the Gateways of " + t.controller
		}
		list = append(list, api.Problem{Severity: api.SeverityWarning, Code: api.CodeNoRoutes, Message: message})
	}
	slices.SortFunc(list, compareProblems)
	return slices.CompactFunc(list, func(a, b api.Problem) bool { return compareProblems(a, b) == 0 })
}

func compareProblems(a, b api.Problem) int {
	return cmp.Or(
		strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), strings.Compare(a.Object, b.Object),
		cmp.Compare(*cmp.Or(a.Rule, new(noRule)), *cmp.Or(b.Rule, new(noRule))), strings.Compare(a.Message, b.Message),
	)
}

// problemAt returns an error that is placed at an object or at one of its rules.
func problemAt(object api.Object, rule int) api.Problem {
	source := &object.Meta().Source
	p := api.Problem{Severity: api.SeverityError, Code: api.CodeCondition, Object: object.Key().String(), File: source.File, Line: source.Line}
	if rule != noRule {
		p.Rule, p.Line = &rule, source.RuleLine(rule)
	}
	return p
}

func conditionText(conditionType, status, reason, message string) string {
	return fmt.Sprintf("%s=%s (%s): %s", conditionType, status, reason, message)
}

// problems places each fault at the reference or rule that has it, where the
// status can only list them all for each parent.
func (r *Route) problems() (list []api.Problem) {
	for _, a := range r.attachments {
		if a.refused != nil {
			p := problemAt(r.Object, noRule)
			p.Line = r.Object.Meta().Source.ParentRefLine(r.indexOf(a.ref))
			p.Message = conditionText(accepted, "False", a.refused.reason, a.refused.message)
			list = append(list, p)
		}
	}
	for i := range r.Rules {
		extras, p := r.Rules[i].extras, problemAt(r.Object, i)
		if f := extras.unresolved; f != nil {
			p.Message = conditionText(resolvedRefs, "False", f.reason, f.message)
			list = append(list, p)
		}
		if f := extras.invalid; f != nil {
			p.Message = conditionText(accepted, "False", f.reason, f.message)
			if r.hasValid {
				p.Message = conditionText(partiallyInvalid, "True", f.reason, f.message)
			}
			if extras.badMatch > 0 {
				p.Line = r.Object.Meta().Source.MatchLine(i, extras.badMatch-1)
			}
			list = append(list, p)
		}
	}
	return list
}

// indexOf returns the place of a reference in parentRefs, or -1 for that of a
// default Gateway.
func (r *Route) indexOf(ref *api.ParentRef) int {
	spec, _ := specOf(r.Object)
	for i := range spec.common.ParentRefs {
		if &spec.common.ParentRefs[i] == ref {
			return i
		}
	}
	return -1
}

func (r *report) problems() (list []api.Problem) {
	add := func(line int, subject string, conditions api.Conditions) {
		if c, ok := describeFaults(conditions); ok {
			p := problemAt(r.object, noRule)
			p.Line, p.Message = cmp.Or(line, p.Line), subject+c
			list = append(list, p)
		}
	}
	addListeners := func(listeners []api.ListenerStatus) {
		for i, l := range listeners {
			add(r.object.Meta().Source.ListenerLine(i), "listener "+l.Name+": ", l.Conditions)
		}
	}
	switch status := r.status.(type) {
	case *api.GatewayClassStatus:
		add(0, "", status.Conditions)
	case *api.GatewayStatus:
		add(0, "", status.Conditions)
		addListeners(status.Listeners)
	case *api.ListenerSetStatus:
		add(0, "", status.Conditions)
		addListeners(status.Listeners)
	case *api.PolicyStatus:
		for _, ancestor := range status.Ancestors {
			add(0, "", ancestor.Conditions)
		}
	case *api.KnativeRouteStatus:
		add(0, "", status.Conditions)
	}
	return list
}

// describeFaults describes the conditions that report a fault, and says a message
// that several of them share only once.
func describeFaults(conditions api.Conditions) (text string, ok bool) {
	var labels []string
	var messages *fault
	for _, c := range conditions {
		if c.Status == "False" && c.Type != conflicted && c.Reason != "ListenersNotResolved" || c.Status == "True" && c.Type == conflicted {
			labels = append(labels, fmt.Sprintf("%s=%s (%s)", c.Type, c.Status, c.Reason))
			messages = messages.and(&fault{message: c.Message})
		}
	}
	if messages == nil {
		return "", false
	}
	return strings.Join(labels, ", ") + ": " + messages.message, true
}
