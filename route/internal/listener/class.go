package listener

import (
	"cmp"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// A Gateway belongs to the controller that its class names. When the caller gives
// no controller name, every Gateway is ours and needs no class.

// ClassStatus returns the status of a class, or nil if it is another controller's.
func (s *Stage) ClassStatus(r *store.Reader, class *api.GatewayClass) api.Status {
	if !s.owns(class) {
		return nil
	}
	return status.GatewayClass(class.Metadata.Generation, s.checkClass(r, class), s.options.Features)
}

func (s *Stage) owns(class *api.GatewayClass) bool {
	return s.options.Controller == "" || s.options.Controller == class.Spec.ControllerName
}

// checkClass resolves a class's parameters, which mean something only to the
// controller that it names.
func (s *Stage) checkClass(r *store.Reader, class *api.GatewayClass) *status.Fault {
	ref := class.Spec.ParametersRef
	if ref == nil || s.options.Controller == "" {
		return nil
	}
	return checkParameters(r, api.Key{Group: ref.Group, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name})
}

// checkOwnership reports whether a Gateway is ours and, if so, whether its
// parameters and those of its class resolve.
func (s *Stage) checkOwnership(r *store.Reader, gateway *api.Gateway) (ours bool, invalid *status.Fault) {
	if s.options.Controller != "" {
		key := api.Key{Group: api.GroupGateway, Kind: "GatewayClass", Name: gateway.Spec.GatewayClassName}
		class, ok := r.Get(key).(*api.GatewayClass)
		if !ok || !s.owns(class) {
			return false, nil
		}
		invalid = s.checkClass(r, class)
	}
	if ref := gateway.Spec.Infrastructure.ParametersRef; ref != nil {
		invalid = cmp.Or(invalid, checkParameters(r, spec.LocalKey(*ref, gateway.Metadata.Namespace)))
	}
	return true, invalid
}

func checkParameters(r *store.Reader, key api.Key) *status.Fault {
	if r.Get(key) != nil || r.Assume(key, "holds valid parameters") {
		return nil
	}
	return status.Faultf(status.InvalidParameters, "the parameters %s do not exist, or are of an unknown kind", key)
}
