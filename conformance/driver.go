package conformance

import "context"

// A Driver is an implementation under test. It is asked one query at a time:
// first a Load, then questions about what was loaded.
type Driver interface {
	Ask(context.Context, Query) Reply
}

// DriverFunc makes a function a [Driver].
type DriverFunc func(context.Context, Query) Reply

// Ask calls f.
func (f DriverFunc) Ask(ctx context.Context, q Query) Reply {
	if f == nil {
		return errorReply("the DriverFunc is nil; give it a function")
	}
	return f(ctx, q)
}
