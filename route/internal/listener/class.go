package listener

import (
	"cmp"
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// A Gateway belongs to the controller that its class names. When the caller gives
// no controller name, every Gateway is ours and needs no class.

// classAsSeen returns what Gateways see of a class, so that no other change to it
// compiles them all again.
func classAsSeen(object api.Object) *api.GatewayClassSpec {
	if class, ok := object.(*api.GatewayClass); ok {
		return &api.GatewayClassSpec{ControllerName: class.Spec.ControllerName, ParametersRef: class.Spec.ParametersRef}
	}
	return nil
}

// ClassStatus returns the status of a class, or nil if it is another controller's.
func (s *Stage) ClassStatus(r *store.Reader, class *api.GatewayClass) api.Status {
	if !s.owns(&class.Spec) {
		return nil
	}
	features := s.options.Features
	if r.LacksTrustBundles() {
		features = slices.DeleteFunc(slices.Clone(features), func(name string) bool { return name == "ClusterTrustBundle" })
	}
	return status.GatewayClass(class.Metadata.Generation, s.checkClass(r, &class.Spec), features)
}

func (s *Stage) owns(class *api.GatewayClassSpec) bool {
	return s.options.Controller == "" || s.options.Controller == class.ControllerName
}

// checkClass resolves a class's parameters, which mean something only to the
// controller that it names.
func (s *Stage) checkClass(r *store.Reader, class *api.GatewayClassSpec) *status.Fault {
	ref := class.ParametersRef
	if ref == nil || s.options.Controller == "" {
		return nil
	}
	return s.checkParameters(r, api.Key{Group: ref.Group, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name})
}

// checkOwnership reports whether a Gateway is ours and, if so, whether its
// parameters and those of its class resolve.
func (s *Stage) checkOwnership(r *store.Reader, gateway *api.Gateway) (ours bool, invalid *status.Fault) {
	if s.options.Controller != "" {
		key := api.Key{Group: api.GroupGateway, Kind: "GatewayClass", Name: gateway.Spec.GatewayClassName}
		class := s.classes.Get(r.Task, key)
		if class == nil || !s.owns(class) {
			return false, nil
		}
		invalid = s.checkClass(r, class)
	}
	if ref := gateway.Spec.Infrastructure.ParametersRef; ref != nil {
		invalid = cmp.Or(invalid, s.checkParameters(r, spec.LocalKey(*ref, gateway.Metadata.Namespace)))
	}
	return true, invalid
}

func (s *Stage) checkParameters(r *store.Reader, key api.Key) *status.Fault {
	if s.exists.Get(r.Task, key) || r.Assume(key, "holds valid parameters") {
		return nil
	}
	return status.Faultf(status.InvalidParameters, "the parameters %s do not exist, or are of an unknown kind", key)
}
