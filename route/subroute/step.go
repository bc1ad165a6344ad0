package subroute

import (
	"fmt"

	"github.com/routekit/routekit/route/api"
)

// A Step is one write to a cluster.
type Step struct {
	Phase  Phase
	Op     Op
	Object api.Object // a Service, an HTTPRoute or an EndpointSlice
}

// String returns a line such as "Reserve: Create Service/default/shop".
func (s Step) String() string {
	if s.Object == nil {
		return fmt.Sprintf("%s: %s no object", s.Phase, s.Op)
	}
	return fmt.Sprintf("%s: %s %s", s.Phase, s.Op, s.Object.Key())
}

// A Phase is the purpose of a [Step].
type Phase string

// The phases, in their order.
const (
	Reserve Phase = "Reserve" // create the placeholders
	Program Phase = "Program" // write the HTTPRoutes
	Point   Phase = "Point"   // point the placeholders at the local gateway
	Prune   Phase = "Prune"   // delete what is stale
)

// An Op is the kind of write that a [Step] is.
type Op string

// The writes.
const (
	Create Op = "Create" // must fail if the object exists
	Update Op = "Update" // replaces the spec, or a slice's endpoints and ports, and never metadata
	Delete Op = "Delete"
)

// Steps returns the writes that take the cluster from the objects given to
// [Expand] to the plan. Each relies on those before it.
//
// A placeholder is pointed at a local gateway once that has an address and
// accepts the sub-route's HTTPRoute. Until then it stays as it is, so ask again
// when either status changes. A Plan that Expand did not make has no steps.
func (p *Plan) Steps(observed StatusFunc) []Step {
	if p.x == nil {
		return nil
	}
	var steps []Step
	for _, service := range p.Placeholders {
		if p.x.objects[service.Key()] == nil {
			steps = append(steps, Step{Reserve, Create, service})
		}
	}
	byName := map[string]*api.HTTPRoute{}
	for _, h := range p.HTTPRoutes {
		byName[h.Metadata.Name] = h
		if existing := p.x.objects[h.Key()]; existing == nil {
			steps = append(steps, Step{Program, Create, h})
		} else if existing != h {
			steps = append(steps, Step{Program, Update, h})
		}
	}
	ownSlices := owned[*api.EndpointSlice](p)
	for _, service := range p.Placeholders {
		if to, ok := p.destination(byName[service.Metadata.Name+"."+local], observed); ok {
			steps = append(steps, p.point(service, to, ownSlices)...)
		}
	}
	for _, o := range p.Stale {
		steps = append(steps, Step{Prune, Delete, o})
	}
	return steps
}
