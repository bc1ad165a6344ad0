package listener

import (
	"cmp"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// Two parts of a parent's status depend on the other parents once they are merged:
// how many ListenerSets a Gateway has accepted, and whose TLS hostnames overlap.

// A servingIndex answers those two questions.
type servingIndex struct {
	acceptedSets *incr.Index[api.Key, api.Key]
	// exact has each TLS listener under its hostname, and wider under those that cover more.
	exact, wider incr.Set[claim]
}

func newServingIndex(merged *incr.Collection[api.Key, *Parent]) servingIndex {
	eachTLSClaim := func(p *Parent, visit func(claim)) {
		for i := range p.Listeners {
			if l := &p.Listeners[i]; p.mayOverlap(l) {
				visit(p.claimOf(l))
			}
		}
	}
	return servingIndex{
		acceptedSets: incr.NewIndex(merged, func(p *Parent, add func(gateway, set api.Key)) {
			if !p.IsGateway() && p.notAccepted == nil {
				add(p.Gateway, p.Key)
			}
		}, api.Key.Compare),
		exact: incr.NewSet(merged, eachTLSClaim),
		wider: incr.NewSet(merged, func(p *Parent, add func(claim)) {
			eachTLSClaim(p, func(c claim) {
				for c.hostname = range spec.WiderHostnames(c.hostname) {
					add(c)
				}
			})
		}),
	}
}

func (p *Parent) mayOverlap(l *Listener) bool {
	return l.usesTLS() && l.conflict == nil && !p.Assumed
}

// overlap finds whether another TLS listener on the port covers some of l's hosts.
// That matters because a client may reuse its connection to one for the other.
func (x servingIndex) overlap(t *incr.Task, p *Parent, l *Listener) *status.Fault {
	if !p.mayOverlap(l) {
		return nil
	}
	c := p.claimOf(l)
	overlaps := x.wider.Has(t, c)
	for c.hostname = range spec.WiderHostnames(l.Hostname) {
		overlaps = overlaps || x.exact.Has(t, c)
	}
	if !overlaps {
		return nil
	}
	return status.Faultf(status.OverlappingHostnames, "its hostname overlaps that of another listener on port %d", c.number)
}

// Status returns the status of a merged parent. The function attachedRoutes counts
// the routes on the listener with the given index.
func (s *Stage) Status(r *store.Reader, p *Parent, attachedRoutes func(listener int) int) api.Status {
	known := status.Parent{
		Generation:  p.Object.Meta().Generation,
		NotAccepted: p.notAccepted, NotProgrammed: p.notProgrammed, RejectedListeners: p.anyFail((*Listener).NotAccepted),
	}
	for i := range p.Listeners {
		l := &p.Listeners[i]
		notProgrammed := l.NotProgrammed()
		if notProgrammed == nil && p.notAccepted != nil {
			notProgrammed = status.Faultf(status.Invalid, "%s is not accepted", p.Key)
		}
		known.Listeners = append(known.Listeners, status.Listener{
			Name: l.Spec.Name, Kinds: l.Kinds, AttachedRoutes: attachedRoutes(i),
			NotAccepted: l.NotAccepted(), NotProgrammed: notProgrammed, Unresolved: l.unresolved,
			Conflict: l.conflict, Overlap: s.serving.overlap(r.Task, p, l),
		})
	}
	gateway, ok := p.Object.(*api.Gateway)
	if !ok {
		return status.ListenerSet(known)
	}

	sets := s.serving.acceptedSets.Len(r.Task, p.Key)
	if sets == 0 {
		known.NotProgrammed = cmp.Or(known.NotProgrammed, p.allFail((*Listener).NotProgrammed).WithReason(status.Invalid))
	}
	return status.Gateway(known, status.GatewayOnly{
		Addresses: p.Addresses, Assignment: p.assignment, AttachedListenerSets: sets,
		IsDefault: gateway.Spec.DefaultScope == "All", AllowsInsecure: allowsInsecureClients(gateway.Spec.TLS.Frontend),
		Unresolved: p.BadClientCertificate, UnresolvedListeners: p.anyFail(func(l *Listener) *status.Fault { return l.unresolved }),
	})
}
