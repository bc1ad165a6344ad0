package listener

import (
	"cmp"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// Gateway compiles the Gateway with that key. It returns nil if there is none, or
// if it is another controller's.
func (s *Stage) Gateway(r *store.Reader, key api.Key) *Parent {
	gateway, exists := r.Get(key).(*api.Gateway)
	if !exists {
		if gateway = s.missing.assume(r, key); gateway == nil {
			r.Task.Forget() // whatever brings it back schedules it
			return nil
		}
	}
	ours, invalid := s.checkOwnership(r, gateway)
	if !ours {
		return nil
	}
	p := &Parent{Key: key, Gateway: key, Object: gateway, Assumed: !exists, ForcesHTTPS: r.ForceHTTPS(gateway).Or(false), notAccepted: invalid}
	s.compileListeners(r, p, gateway.Spec.Listeners, gateway.Spec.TLS.Frontend)
	if exists {
		p.markOwnConflicts()
	}
	s.assignAddresses(p, gateway)
	p.notAccepted = cmp.Or(p.notAccepted, p.allFail((*Listener).NotAccepted))
	p.notProgrammed = cmp.Or(p.notAccepted.WithReason(status.Invalid), p.notProgrammed)
	if ref := gateway.Spec.TLS.Backend.ClientCertificateRef; ref != nil {
		p.ClientCertificate, p.BadClientCertificate = r.Certificate(key, *ref, status.InvalidClientCertificateRef)
		p.checkClientCertificate(s.resolve.Options.Lacks)
	}
	return p
}
