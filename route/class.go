package route

import (
	"cmp"

	"github.com/routekit/routekit/route/api"
)

// compileClass reports on a GatewayClass, or on an object that is not served.
func (j *job) compileClass() {
	object := j.object(j.key)
	class, ok := object.(*api.GatewayClass)
	if object != nil && j.key.Group == api.GroupExperimental {
		j.warn(object, "%s is not supported", j.key.Kind)
	}
	if !ok || !j.owns(class) {
		j.report(j.key, nil, nil)
		return
	}
	c := conditionsOf(class)
	c.holds(accepted, j.checkClass(class))
	status := &api.GatewayClassStatus{Conditions: c.list}
	for _, name := range j.options.features {
		status.SupportedFeatures = append(status.SupportedFeatures, api.Feature{Name: name})
	}
	j.report(j.key, class, status)
}

func (c *Compiler) owns(class *api.GatewayClass) bool {
	return c.options.controller == "" || c.options.controller == class.Spec.ControllerName
}

// checkClass resolves a class's parameters, which mean something only to the
// controller that it names.
func (j *job) checkClass(class *api.GatewayClass) *fault {
	ref := class.Spec.ParametersRef
	if ref == nil || j.options.controller == "" {
		return nil
	}
	return j.checkParameters(api.Key{Group: ref.Group, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name})
}

// checkOwnership reports whether a Gateway is ours and, if so, whether its
// parameters and those of its class resolve.
func (j *job) checkOwnership(gateway *api.Gateway) (ours bool, invalid *fault) {
	if j.options.controller != "" {
		key := api.Key{Group: api.GroupGateway, Kind: "GatewayClass", Name: gateway.Spec.GatewayClassName}
		class, ok := j.get(key).(*api.GatewayClass)
		if !ok || !j.owns(class) {
			return false, nil
		}
		invalid = j.checkClass(class)
	}
	if ref := gateway.Spec.Infrastructure.ParametersRef; ref != nil {
		invalid = cmp.Or(invalid, j.checkParameters(localKey(*ref, gateway.Metadata.Namespace)))
	}
	return true, invalid
}

func (j *job) checkParameters(key api.Key) *fault {
	if j.get(key) != nil || j.assumes(key, "holds valid parameters") {
		return nil
	}
	return faultf("InvalidParameters", "the parameters %s do not exist, or are of an unknown kind", key)
}
