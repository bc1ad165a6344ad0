package policy

import (
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/extend"
	"github.com/routekit/routekit/route/internal/spec"
)

// Levels is a set of the sorts of places that traffic passes.
type Levels uint

// The levels, from the highest on.
const (
	Classes Levels = 1 << iota
	Gateways
	ListenerSets
	Listeners
	Routes
	Rules
	Backends
)

// A Kind is a kind of policy. The fields are those of route.PolicyKind.
type Kind struct {
	api.GroupKind
	Targets             Levels
	Inherited, FailOpen bool
	ClassNamespaces     []string
	Compile             extend.Func[Value] // nil for a built-in kind
	Merge               func(loser, winner any) any

	order int // among all kinds
}

// A Value is what one policy's settings compile to. Only its Kind knows the type.
type Value struct {
	Any    any // nil for a policy that has no effect
	Atomic bool
}

func (k *Kind) isBuiltin() bool { return k.Compile == nil }

// A Place is an object, or a section of one.
type Place struct {
	Target  api.Key
	Section string
}

var routeKinds = []string{spec.HTTPRoute, spec.GRPCRoute, spec.TLSRoute, spec.TCPRoute, spec.UDPRoute}

// level takes whatever is no part of Gateway API for a backend.
func (p Place) level() Levels {
	whole, section := Backends, Backends
	switch kind := p.Target.Kind; {
	case p.Target.Group != api.GroupGateway:
	case kind == "GatewayClass":
		whole, section = Classes, Classes
	case kind == "Gateway":
		whole, section = Gateways, Listeners
	case kind == "ListenerSet":
		whole, section = ListenerSets, Listeners
	case slices.Contains(routeKinds, kind):
		whole, section = Routes, Rules
	}
	if p.Section != "" {
		return section
	}
	return whole
}
