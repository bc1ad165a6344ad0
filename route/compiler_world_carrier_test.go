package route_test

import (
	"fmt"

	"github.com/routekit/routekit/route/api"
)

// The world's packed rules and carriers are drawn apart, so that a reference may find a
// carrier that fits, one that does not, or none.

func (w world) packedRule(kind string) string {
	reference := func(kind string) string {
		return fmt.Sprintf("{type: ExtensionRef, extensionRef: {group: %s, kind: %s, name: c}}", api.GroupRoutekit, kind)
	}
	const marked = "{headers: [{name: Routekit-Carrier, value: required}]}"
	switch kind {
	case "HTTPRoute":
		return fmt.Sprintf("{matches: [%s], filters: [%s], backendRefs: [%s]}",
			w.one(marked, marked, "{}"), w.one(reference("HTTPRuleCarrier"), reference("HTTPRuleCarrier"), reference("QueryCarrier")), w.backend())
	case "GRPCRoute":
		return fmt.Sprintf("{matches: [%s], filters: [%s], backendRefs: [%s]}", w.one(marked, "{}"), reference("GRPCRuleCarrier"), w.backend())
	}
	return fmt.Sprintf("{backendRefs: [{group: %s, kind: AddressCarrier, name: c, weight: %s}]}", api.GroupRoutekit, w.one("0", "1"))
}

func (w world) carrier() api.Object {
	kind := w.one("HTTPRuleCarrier", "GRPCRuleCarrier", "QueryCarrier", "AddressCarrier")
	var spec string
	switch kind {
	case "HTTPRuleCarrier":
		spec = "matches: [" + w.one("{scheme: http}", "{scheme: https}", "{scheme: http, path: {value: /a}}") + "]"
	case "GRPCRuleCarrier":
		spec = w.one("retry: {attempts: 2}", "matches: [{headers: [{name: a, type: List, values: [b]}]}]")
	case "QueryCarrier":
		spec = "add: [{name: a, value: " + w.one("b", "c") + "}]"
	default:
		spec = "rules: [" + w.some(2, func(int) string { return w.rule("TCPRoute") }) + "]"
	}
	return build(w.t, kind, w.meta("c"), "spec: {%s}", spec)
}
