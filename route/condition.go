package route

import (
	"fmt"
	"strings"

	"github.com/routekit/routekit/route/api"
)

// The types of conditions that several kinds share.
const (
	accepted         = "Accepted"
	programmed       = "Programmed"
	resolvedRefs     = "ResolvedRefs"
	conflicted       = "Conflicted"
	partiallyInvalid = "PartiallyInvalid"
)

// maxMessage is the most that Kubernetes stores of a condition's message.
const maxMessage = 32768

// A fault is why a condition does not hold. A nil *fault means that it does.
type fault struct {
	reason  string // upstream's name for it
	message string
}

func faultf(reason, format string, args ...any) *fault {
	return &fault{reason, fmt.Sprintf(format, args...)}
}

func (f *fault) Error() string { return f.message }

// err avoids a non-nil error that holds a nil pointer.
func (f *fault) err() error {
	if f == nil {
		return nil
	}
	return f
}

// and joins two faults. The first gives the reason.
func (f *fault) and(next *fault) *fault {
	switch {
	case f == nil:
		return next
	case next == nil || len(f.message) > maxMessage || strings.Contains(f.message+";", next.message+";"):
		return f
	}
	return &fault{f.reason, f.message + "; " + next.message}
}

// as returns the same fault under another reason.
func (f *fault) as(reason string) *fault {
	if f == nil {
		return nil
	}
	return &fault{reason, f.message}
}

// conditions collects the conditions for one generation of an object.
type conditions struct {
	generation int64
	list       api.Conditions
}

func conditionsOf(object api.Object) conditions {
	return conditions{generation: object.Meta().Generation}
}

func (c *conditions) add(conditionType, status, reason, message string) {
	if len(message) > maxMessage {
		message = strings.ToValidUTF8(message[:maxMessage], "")
	}
	c.list = append(c.list, api.Condition{
		Type: conditionType, Status: status, Reason: reason, Message: message, ObservedGeneration: c.generation,
	})
}

// holds adds a condition that is True unless there is a fault.
func (c *conditions) holds(conditionType string, f *fault) {
	if f != nil {
		c.add(conditionType, "False", f.reason, f.message)
	} else {
		c.add(conditionType, "True", conditionType, "")
	}
}

// warns adds a condition that is True for a fault, and absent without one.
func (c *conditions) warns(conditionType string, f *fault) {
	if f != nil {
		c.add(conditionType, "True", f.reason, f.message)
	}
}
