package status

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/routekit/routekit/route/api"
)

// A status is written for a cluster, and a problem for a person. This file turns the
// conditions that report a fault into problems, each with its file and line.

// NoRule stands for the index of a rule where something concerns a whole object.
const NoRule = -1

// ProblemAt returns an error, as yet without a message, that is placed at an object
// or at one of its rules.
func ProblemAt(object api.Object, rule int) api.Problem {
	source := &object.Meta().Source
	p := api.Problem{Severity: api.SeverityError, Code: api.CodeCondition, Object: object.Key().String(), File: source.File, Line: source.Line}
	if rule != NoRule {
		p.Rule, p.File, p.Line = &rule, source.RuleFile(rule), source.RuleLine(rule)
	}
	return p
}

// Describe returns the message of a problem about one condition.
func Describe(t Type, status string, f *Fault) string {
	return fmt.Sprintf("%s=%s (%s): %s", t, status, f.Reason, f.Message)
}

// Problems returns the faults in the status of an object other than a route.
func Problems(object api.Object, status api.Status) (list []api.Problem) {
	add := func(line int, subject string, conditions api.Conditions) {
		if text, ok := describeFaults(conditions); ok {
			p := ProblemAt(object, NoRule)
			p.Line, p.Message = cmp.Or(line, p.Line), subject+text
			list = append(list, p)
		}
	}
	addListeners := func(listeners []api.ListenerStatus) {
		for i, l := range listeners {
			add(object.Meta().Source.ListenerLine(i), "listener "+l.Name+": ", l.Conditions)
		}
	}
	switch status := status.(type) {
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
	var messages *Fault
	for _, c := range conditions {
		if reportsFault(c) {
			labels = append(labels, fmt.Sprintf("%s=%s (%s)", c.Type, c.Status, c.Reason))
			messages = messages.And(&Fault{Message: c.Message})
		}
	}
	if messages == nil {
		return "", false
	}
	return strings.Join(labels, ", ") + ": " + messages.Message, true
}

func reportsFault(c api.Condition) bool {
	if Type(c.Type) == conflicted {
		return c.Status == True
	}
	// The listeners say themselves what does not resolve, and an unsupported kind gets a warning.
	// A policy that another overrides is as its authors meant it.
	return c.Status == False && Reason(c.Reason) != listenersNotResolved && Reason(c.Reason) != Unsupported && Reason(c.Reason) != Overridden
}

// CompareProblems orders problems by file and line.
func CompareProblems(a, b api.Problem) int {
	return cmp.Or(
		strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), strings.Compare(a.Object, b.Object),
		cmp.Compare(*cmp.Or(a.Rule, new(NoRule)), *cmp.Or(b.Rule, new(NoRule))), strings.Compare(a.Message, b.Message),
	)
}
