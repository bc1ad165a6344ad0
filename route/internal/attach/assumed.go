package attach

import (
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
)

// A Gateway that is assumed has a listener for each TLS, TCP and UDP route that names
// it. Real parents have at most 64 listeners, but this one may have thousands, so a
// route finds those that concern it through an index.

// A place is a hostname on a port.
type place struct {
	port     int
	hostname string
}

// A listenerIndex holds the positions of a parent's listeners.
type listenerIndex struct {
	at, under map[place][]int // by its hostname, and by each wider one
}

func newListenerIndex(listeners []Listener) *listenerIndex {
	x := &listenerIndex{map[place][]int{}, map[place][]int{}}
	for i, l := range listeners {
		x.at[place{l.Port, l.Hostname}] = append(x.at[place{l.Port, l.Hostname}], i)
		for wider := range spec.WiderHostnames(l.Hostname) {
			x.under[place{l.Port, wider}] = append(x.under[place{l.Port, wider}], i)
		}
	}
	return x
}

// find returns, in order, the listeners on a port that have a host in common with a route.
func (x *listenerIndex) find(port int, routeHosts []string) (positions []int) {
	for _, hostname := range spec.Intersect(routeHosts, "") {
		here := place{port, hostname.Own}
		positions = append(append(positions, x.at[here]...), x.under[here]...)
		for wider := range spec.WiderHostnames(hostname.Own) {
			positions = append(positions, x.at[place{port, wider}]...)
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}

// candidates returns the positions of the listeners that a route may attach to through ref.
func (p *Parent) candidates(route *spec.Route, ref api.ParentRef) []int {
	switch {
	case !p.Assumed:
		return p.positions
	case spec.CarriesRequests(route.Kind):
		return p.positions[:2] // HTTP and HTTPS come first
	}
	return spec.OrDefault(p.index.find(ref.Port, route.Hostnames), p.positions)
}

// assumedRef adapts a route's reference to the listeners of an assumed Gateway,
// whose real names and ports are unknown. If it has to widen the reference, it
// also returns what that asked for.
func assumedRef(ref api.ParentRef, route *spec.Route) (_ api.ParentRef, unknownSection string) {
	switch {
	case !spec.CarriesRequests(route.Kind):
		return api.ParentRef{Port: route.AssumedPort(ref)}, ""
	case ref.Port == 80 || ref.Port == 443:
		return api.ParentRef{Port: ref.Port}, ""
	case ref.SectionName == "http" || ref.SectionName == "https":
		return api.ParentRef{SectionName: ref.SectionName}, ""
	}
	return api.ParentRef{}, describeSection(ref)
}
