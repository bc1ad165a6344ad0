package status

import (
	"fmt"
	"strings"
)

// maxMessage is the most that Kubernetes stores of a condition's message.
const maxMessage = 32768

// A Fault is why a condition does not hold. A nil *Fault means that it does hold,
// and every method but Error accepts nil.
type Fault struct {
	Reason  Reason
	Message string
}

// Faultf returns a fault with a formatted message.
func Faultf(reason Reason, format string, args ...any) *Fault {
	return &Fault{reason, fmt.Sprintf(format, args...)}
}

// FaultIn returns the fault of a field that failed its validation, or nil if err is.
func FaultIn(reason Reason, field string, err error) *Fault {
	if err == nil {
		return nil
	}
	return Faultf(reason, "%s: %v", field, err)
}

func (f *Fault) Error() string { return f.Message }

// Err returns f as an error, and nil for a nil f.
func (f *Fault) Err() error {
	if f == nil {
		return nil
	}
	return f
}

// And joins two faults. The first gives the reason, and no message is said twice.
func (f *Fault) And(next *Fault) *Fault {
	switch {
	case f == nil:
		return next
	case next == nil || len(f.Message) > maxMessage || strings.Contains(f.Message+";", next.Message+";"):
		return f
	}
	return &Fault{f.Reason, f.Message + "; " + next.Message}
}

// WithReason returns the same fault under another reason.
func (f *Fault) WithReason(reason Reason) *Fault {
	if f == nil {
		return nil
	}
	return &Fault{reason, f.Message}
}

// InRule returns the same fault, with the index of its rule in the message.
func (f *Fault) InRule(i int) *Fault {
	if f == nil {
		return nil
	}
	return Faultf(f.Reason, "rule %d: %s", i, f.Message)
}
