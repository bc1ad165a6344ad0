package attach

import (
	"cmp"
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/listener"
)

// A Parent is all that routes see of a Gateway or ListenerSet. It leaves out
// certificates and status, so a renewed certificate recompiles no route.
type Parent struct {
	Key, Gateway api.Key
	Assumed      bool
	IsDefault    bool
	// Listeners are in the order of the spec. Their addresses identify them for as
	// long as the Parent stays the same.
	Listeners []Listener

	positions []int          // of all listeners
	index     *listenerIndex // only if Assumed
}

// A Listener is all that routes see of one listener.
type Listener struct {
	Name, Protocol, Hostname string
	Port                     int
	Kinds                    []string
	Namespaces               api.AllowedNamespaces
	Passthrough              bool
}

// ParentOf returns what routes see of p, or nil for nil.
func ParentOf(p *listener.Parent) *Parent {
	if p == nil {
		return nil
	}
	parent := &Parent{Key: p.Key, Gateway: p.Gateway, Assumed: p.Assumed, Listeners: make([]Listener, len(p.Listeners))}
	if gateway, ok := p.Object.(*api.Gateway); ok {
		parent.IsDefault = gateway.Spec.DefaultScope == "All"
	}
	for i, l := range p.Listeners {
		namespaces := l.Spec.AllowedRoutes.Namespaces
		namespaces.From = cmp.Or(namespaces.From, "Same")
		parent.Listeners[i] = Listener{l.Spec.Name, l.Spec.Protocol, l.Hostname, l.Spec.Port, l.Kinds, namespaces, l.Passthrough()}
		parent.positions = append(parent.positions, i)
	}
	if p.Assumed {
		parent.index = newListenerIndex(parent.Listeners)
	}
	return parent
}

// OnlyPassesThrough reports whether the route is on some listener, and on none that
// ends the client's TLS or takes plain text.
func (r *Result) OnlyPassesThrough() bool {
	return len(r.Placements) > 0 && !slices.ContainsFunc(r.Placements, func(p *Placement) bool { return !p.Listener.Passthrough })
}
