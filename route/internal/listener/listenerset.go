package listener

import (
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// terms are all that a ListenerSet sees of its Gateway. Any other change to the
// Gateway leaves its sets alone.
type terms struct {
	allowed              api.AllowedNamespaces
	frontend             *api.FrontendTLS
	forcesHTTPS          bool
	accepted, programmed bool
}

func termsOf(p *Parent) *terms {
	if p == nil || !p.IsGateway() {
		return nil
	}
	gateway := &p.Object.(*api.Gateway).Spec
	return &terms{gateway.AllowedListeners.Namespaces, gateway.TLS.Frontend, p.ForcesHTTPS, p.notAccepted == nil, p.notProgrammed == nil}
}

// ListenerSet compiles a set, as yet without its conflicts. Under a controller name
// it returns nil if the set's Gateway is not ours, since it may be meant for another.
func (s *Stage) ListenerSet(r *store.Reader, set *api.ListenerSet) *Parent {
	key := set.Key()
	p := &Parent{Key: key, Gateway: set.Spec.ParentRef.Key(key.Namespace), Object: set, origin: spec.OriginOf(set)}
	switch gateway := s.terms.Get(r.Task, p.Gateway); {
	case gateway == nil && s.options.Controller != "":
		return nil
	case !spec.IsGateway(p.Gateway):
		p.refuse(status.Faultf(status.Invalid, "parent %s has the kind %s, not Gateway", p.Gateway.Name, spec.KindName(p.Gateway)))
	case gateway == nil:
		p.refuse(status.Faultf(status.ParentNotAccepted, "%s does not exist", p.Gateway))
	case !r.NamespaceAllowed(gateway.allowed, p.Gateway.Namespace, key.Namespace):
		p.notAccepted = status.Faultf(status.NotAllowed, "the allowedListeners of %s do not admit namespace %s", p.Gateway, key.Namespace)
		p.notProgrammed = p.notAccepted
	case !gateway.accepted:
		p.refuse(status.Faultf(status.ParentNotAccepted, "%s is not accepted", p.Gateway))
	default:
		p.ForcesHTTPS = r.ForceHTTPS(set).Or(gateway.forcesHTTPS)
		s.compileListeners(r, p, set.Spec.Listeners, gateway.frontend)
		if !gateway.programmed {
			p.notProgrammed = status.Faultf(status.ParentNotProgrammed, "%s is not programmed", p.Gateway)
		}
	}
	return p
}

// refuse rejects a set for a fault of its Gateway.
func (p *Parent) refuse(f *status.Fault) {
	p.notAccepted, p.notProgrammed = f, f.WithReason(status.ParentNotProgrammed)
}
