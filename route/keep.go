package route

import (
	"context"
	"maps"
	"reflect"
	"sync"

	"github.com/routekit/routekit/route/api"
)

// A table never changes, and is replaced often. What an extension must remember from
// one request to the next, such as a count, therefore lives in the State.

// A Kept names a value that an extension keeps in a [State]. Make one with [Keep].
type Kept[T any] struct {
	key    keptKey
	create func() T
}

type keptKey struct {
	owner api.Key
	uid   string // so that a namesake of a deleted object starts afresh
	of    reflect.Type
	route api.Key // zero for the value that all routes share
}

// Keep names the value of type T that r's object keeps. An object has one for each
// type, which create makes on first use. The value outlives tables and changes to the
// object, until [State.Prune] finds the object gone. Many requests use it at once,
// so T is a pointer to something that is safe for that.
func Keep[T any](r *Reader, create func() T) Kept[T] {
	k := Kept[T]{keptKey{of: reflect.TypeFor[T]()}, create}
	if object := r.Object(); object != nil {
		k.key.owner, k.key.uid = object.Key(), object.Meta().UID
	}
	return k
}

// Get returns the value. The context must be the one that the filter was applied with,
// which leads to [Env.State]. Without a State, each call makes a new value.
func (k Kept[T]) Get(ctx context.Context) T {
	scope, _ := ctx.Value(keptScope{}).(keptScope)
	return k.in(scope.state)
}

// ForRoute is like Get, but each route has a value of its own, which goes with that
// route. Among a listener's filters it is the same as Get.
func (k Kept[T]) ForRoute(ctx context.Context) T {
	scope, _ := ctx.Value(keptScope{}).(keptScope)
	if scope.route != nil {
		k.key.route = scope.route.Key
	}
	return k.in(scope.state)
}

func (k Kept[T]) in(state *State) (value T) {
	switch {
	case k.create == nil:
		return value
	case state == nil:
		return k.create()
	}
	kept := &state.kept
	kept.mu.RLock()
	held, ok := kept.values[k.key]
	kept.mu.RUnlock()
	if !ok {
		held = kept.add(k.key, k.create())
	}
	value, _ = held.(T)
	return value
}

type keptValues struct {
	mu     sync.RWMutex
	values map[keptKey]any
}

// add keeps value, unless another request was faster. It returns the one that is kept.
func (k *keptValues) add(key keptKey, value any) any {
	k.mu.Lock()
	defer k.mu.Unlock()
	if held, ok := k.values[key]; ok {
		return held
	}
	if k.values == nil {
		k.values = map[keptKey]any{}
	}
	k.values[key] = value
	return value
}

// Prune frees what extensions keep for the objects and routes that table lacks. Call
// it whenever a table goes into service, as package proxy does. It looks once at each
// value that is kept.
func (s *State) Prune(table *Table) {
	if s == nil {
		return
	}
	table = table.orEmpty()
	s.kept.mu.Lock()
	defer s.kept.mu.Unlock()
	maps.DeleteFunc(s.kept.values, func(key keptKey, _ any) bool {
		owner := table.ownObjects.Get(key.owner)
		return owner == nil || owner.Meta().UID != key.uid || key.route != api.Key{} && table.routes.Get(key.route) == nil
	})
}

// A keptScope tells a Kept where it is used. Its zero value is its key in a context.
type keptScope struct {
	state *State
	route *Route
}

// keeping returns the context for the filters of extensions. The route may be nil.
func (env *Env) keeping(ctx context.Context, route *Route) context.Context {
	return context.WithValue(ctx, keptScope{}, keptScope{env.State, route})
}
