package status

import (
	"strings"

	"github.com/routekit/routekit/route/api"
)

// Most conditions say that all is well, and a fault makes them False. A few, such
// as Conflicted, name a trouble, and a fault makes them True.

// The statuses of a condition.
const (
	True    = "True"
	False   = "False"
	Unknown = "Unknown"
)

// Of returns the condition of a type, or the zero Condition.
func (t Type) Of(list api.Conditions) api.Condition { return list.Get(string(t)) }

// IsTrue reports whether list has a condition of this type that is True.
func (t Type) IsTrue(list api.Conditions) bool { return t.Of(list).Status == True }

// conditions collects the conditions for one generation of an object.
type conditions struct {
	generation int64
	list       api.Conditions
}

func (c *conditions) add(t Type, status string, why *Fault) {
	message := why.Message
	if len(message) > maxMessage {
		message = strings.ToValidUTF8(message[:maxMessage], "")
	}
	c.list = append(c.list, api.Condition{
		Type: string(t), Status: status, Reason: string(why.Reason), Message: message, ObservedGeneration: c.generation,
	})
}

// trueUnless adds a condition that is True unless there is a fault.
func (c *conditions) trueUnless(t Type, f *Fault) {
	if f != nil {
		c.add(t, False, f)
	} else {
		c.add(t, True, &Fault{Reason: Reason(t)})
	}
}

// trueFor adds a condition that is True for a fault, and absent without one.
func (c *conditions) trueFor(t Type, f *Fault) {
	if f != nil {
		c.add(t, True, f)
	}
}
