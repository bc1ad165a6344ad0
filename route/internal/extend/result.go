package extend

import (
	"encoding/json"
	"errors"
	"regexp"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// A Func is the caller's code for one kind. It gets an object's settings.
type Func[T any] func(r *Reader, settings json.RawMessage) (T, error)

// A Result is what became of one object. Without a fault and without a value, the
// object is passed over, because something that it needs is only assumed.
type Result[T any] struct {
	Value *T
	// Fault has no reason unless the caller chose one.
	Fault *status.Fault
	// Unresolved is set too if the cause is a reference.
	Unresolved *status.Fault
	Assumed    []string
}

// ErrAssumed stops an extension that needs an object which is only assumed to exist.
var ErrAssumed = errors.New("route: the object is only assumed to exist")

type referenceError struct{ *status.Fault }

// A ReasonError is an error with the reason that its condition is to show.
type ReasonError struct {
	Reason string
	Err    error
}

func (e *ReasonError) Error() string { return e.Err.Error() }
func (e *ReasonError) Unwrap() error { return e.Err }

// validReason is what an API server takes. It would refuse a whole status for another.
var validReason = regexp.MustCompile(`^[A-Za-z]([A-Za-z0-9_,:]{0,250}[A-Za-z0-9_])?$`)

// Run compiles an object's settings.
func Run[T any](r *store.Reader, object api.Object, settings json.RawMessage, compile Func[T]) *Result[T] {
	before, reader := len(r.Notes.Assumed), &Reader{object, r}
	value, err := compile(reader, settings)
	reader.store = nil
	if errors.Is(err, ErrAssumed) {
		r.Assume(object.Key(), "leaves traffic unchanged")
	}
	result := &Result[T]{Assumed: r.AssumedSince(before)}
	switch {
	case err == nil:
		result.Value = &value
	case !errors.Is(err, ErrAssumed):
		result.Fault = &status.Fault{Message: err.Error()}
		if chosen, ok := errors.AsType[*ReasonError](err); ok && validReason.MatchString(chosen.Reason) {
			result.Fault.Reason = status.Reason(chosen.Reason)
		}
		if reference, ok := errors.AsType[*referenceError](err); ok {
			result.Unresolved = reference.Fault
		}
	}
	return result
}

// Kinds are the caller's kinds of one sort that routes refer to, such as filters.
// The nil *Kinds has none.
type Kinds[T any] struct {
	funcs   map[api.GroupKind]Func[T]
	results *incr.Memo[api.Key, *Result[T]]
}

// NewKinds returns the kinds in funcs, or nil if there are none.
func NewKinds[T any](e *incr.Engine, s *store.Store, funcs map[api.GroupKind]Func[T]) *Kinds[T] {
	if len(funcs) == 0 {
		return nil
	}
	return &Kinds[T]{funcs, incr.NewMemo(e, func(t *incr.Task, key api.Key) *Result[T] {
		r := new(s.Reader(t))
		object := r.Get(key)
		if object == nil {
			return nil
		}
		settings, err := SpecOf(object)
		if err != nil {
			return &Result[T]{Fault: &status.Fault{Message: err.Error()}}
		}
		return Run(r, object, settings, funcs[spec.KindOf(key)])
	})}
}

// Has reports whether key is of one of the kinds.
func (k *Kinds[T]) Has(key api.Key) bool {
	return k != nil && k.funcs[spec.KindOf(key)] != nil
}

// Get returns the value of the object with that key, or else the fault for a route's
// ResolvedRefs. Both are nil for an object that is passed over. If the object is
// missing, the claim may be assumed of it.
func (k *Kinds[T]) Get(r *store.Reader, key api.Key, claim string) (*T, *status.Fault) {
	result := k.results.Get(r.Task, key)
	if result == nil {
		if r.Assume(key, claim) {
			return nil, nil
		}
		return nil, status.Faultf(status.BackendNotFound, "%s does not exist", key)
	}
	r.Inherit(result.Assumed...)
	if result.Fault == nil {
		return result.Value, nil
	}
	reason := status.UnsupportedValue
	switch {
	case result.Fault.Reason != "":
		reason = result.Fault.Reason
	case result.Unresolved != nil:
		reason = result.Unresolved.Reason
	}
	return nil, status.Faultf(reason, "%s: %s", key, result.Fault.Message)
}

// Value is like Get, but notes no assumption, and returns only a value.
func (k *Kinds[T]) Value(r *store.Reader, key api.Key) *T {
	if result := k.results.Get(r.Task, key); result != nil {
		return result.Value
	}
	return nil
}
