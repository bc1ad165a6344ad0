package route

import (
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/target"
)

// A Threshold says how many of a set must be ready. The zero value asks for all.
// No threshold is met while none is ready.
type Threshold struct {
	sparePercent, spare int
}

// WhenAny returns the threshold that one of a set meets.
func WhenAny() Threshold { return WhenPercent(0) }

// WhenAll returns the threshold that only a whole set meets.
func WhenAll() Threshold { return Threshold{} }

// WhenPercent returns the threshold of at least p percent of a set.
func WhenPercent(p int) Threshold { return Threshold{sparePercent: 100 - min(max(p, 0), 100)} }

// WhenAllBut returns the threshold that spares n of a set.
func WhenAllBut(n int) Threshold { return Threshold{spare: max(n, 0)} }

// needed returns how many of total meet the threshold.
func (t Threshold) needed(total int) int {
	return max(total-t.spare-total*t.sparePercent/100, 1)
}

// Readiness is what a controller has seen of one route in its data plane.
type Readiness struct {
	// Acknowledged holds, for each replica, the route's generation that it serves.
	Acknowledged []int64
	// Backends holds the backends that the route sends traffic to.
	Backends []BackendReadiness

	Replicas  Threshold
	Endpoints Threshold // for each backend
}

// BackendReadiness counts the endpoints of one backend.
type BackendReadiness struct {
	Backend      target.BackendRef
	Ready, Total int
}

// Condition returns the condition Ready for a route on one parent. Upstream
// reserves that type, so no table sets it: append it to the parent's conditions.
//
// While it is False, its reason names what is awaited: AwaitingAcceptance,
// AwaitingReferences, AwaitingValidRules, AwaitingReplicas or AwaitingEndpoints.
func (r Readiness) Condition(parent api.ParentStatus) api.Condition {
	generation := status.Accepted.Of(parent.Conditions).ObservedGeneration
	return status.RouteReady(generation, r.awaits(parent.Conditions, generation))
}

func (r Readiness) awaits(conditions api.Conditions, generation int64) *status.Fault {
	switch {
	case !status.Accepted.IsTrue(conditions):
		return status.Faultf(status.AwaitingAcceptance, "the route is not accepted")
	case !status.ResolvedRefs.IsTrue(conditions):
		return status.Faultf(status.AwaitingReferences, "a reference does not resolve")
	case status.PartiallyInvalid.IsTrue(conditions):
		return status.Faultf(status.AwaitingValidRules, "a rule is invalid")
	}
	serving := 0
	for _, acknowledged := range r.Acknowledged {
		if acknowledged >= generation {
			serving++
		}
	}
	if needed := r.Replicas.needed(len(r.Acknowledged)); serving < needed {
		return status.Faultf(status.AwaitingReplicas, "generation %d is on %d of %d replicas, and needs %d", generation, serving, len(r.Acknowledged), needed)
	}
	var short *status.Fault
	for _, b := range r.Backends {
		if needed := r.Endpoints.needed(b.Total); b.Ready < needed {
			short = short.And(status.Faultf(status.AwaitingEndpoints, "%s has %d of %d endpoints ready, and needs %d", b.Backend, b.Ready, b.Total, needed))
		}
	}
	return short
}
