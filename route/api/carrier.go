package api

// Gateway API's CRDs drop the proposed fields. A carrier is an object of routekit's own
// that holds them for a route in its namespace, and the compiler puts them back.
// route.Pack writes carriers, and docs/proposals.md describes them.

import (
	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/retry"
)

// GroupRoutekit is the API group of the carriers.
const GroupRoutekit = "routekit.routekit.github.io"

// An HTTPRuleCarrier holds the matches of an HTTPRoute's rule, which names it in an
// ExtensionRef filter.
type HTTPRuleCarrier struct {
	Metadata ObjectMeta          `json:"metadata"`
	Spec     HTTPRuleCarrierSpec `json:"spec"`
}

// HTTPRuleCarrierSpec is the spec of an [HTTPRuleCarrier].
type HTTPRuleCarrierSpec struct {
	Matches []match.HTTP `json:"matches"`
}

// A GRPCRuleCarrier holds the matches, retries and timeouts of a GRPCRoute's rule,
// which names it in an ExtensionRef filter.
type GRPCRuleCarrier struct {
	Metadata ObjectMeta          `json:"metadata"`
	Spec     GRPCRuleCarrierSpec `json:"spec"`
}

// GRPCRuleCarrierSpec is the spec of a [GRPCRuleCarrier].
type GRPCRuleCarrierSpec struct {
	Matches  []match.GRPC    `json:"matches,omitempty"` // without any, the rule keeps its own
	Timeouts *retry.Timeouts `json:"timeouts,omitempty"`
	Retry    *retry.Policy   `json:"retry,omitempty"`
}

// A QueryCarrier holds a QueryParamModifier filter. An ExtensionRef filter that names
// it takes that filter's place, on a rule or a backend of an HTTPRoute.
type QueryCarrier struct {
	Metadata ObjectMeta           `json:"metadata"`
	Spec     filter.QueryModifier `json:"spec"`
}

// An AddressCarrier holds the rules of a TCPRoute or UDPRoute, whose one rule names it
// as its last backend.
type AddressCarrier struct {
	Metadata ObjectMeta         `json:"metadata"`
	Spec     AddressCarrierSpec `json:"spec"`
}

// AddressCarrierSpec is the spec of an [AddressCarrier].
type AddressCarrierSpec struct {
	Rules []ConnRule `json:"rules"`
}

// Key implements [Object].
func (o *HTTPRuleCarrier) Key() Key { return o.Metadata.key(GroupRoutekit, "HTTPRuleCarrier") }

// Meta implements [Object].
func (o *HTTPRuleCarrier) Meta() *ObjectMeta { return &o.Metadata }

// MarshalJSON implements [json.Marshaler].
func (o *HTTPRuleCarrier) MarshalJSON() ([]byte, error) {
	type fields HTTPRuleCarrier
	return marshal(o.Key(), "v1", (*fields)(o))
}

// Key implements [Object].
func (o *GRPCRuleCarrier) Key() Key { return o.Metadata.key(GroupRoutekit, "GRPCRuleCarrier") }

// Meta implements [Object].
func (o *GRPCRuleCarrier) Meta() *ObjectMeta { return &o.Metadata }

// MarshalJSON implements [json.Marshaler].
func (o *GRPCRuleCarrier) MarshalJSON() ([]byte, error) {
	type fields GRPCRuleCarrier
	return marshal(o.Key(), "v1", (*fields)(o))
}

// Key implements [Object].
func (o *QueryCarrier) Key() Key { return o.Metadata.key(GroupRoutekit, "QueryCarrier") }

// Meta implements [Object].
func (o *QueryCarrier) Meta() *ObjectMeta { return &o.Metadata }

// MarshalJSON implements [json.Marshaler].
func (o *QueryCarrier) MarshalJSON() ([]byte, error) {
	type fields QueryCarrier
	return marshal(o.Key(), "v1", (*fields)(o))
}

// Key implements [Object].
func (o *AddressCarrier) Key() Key { return o.Metadata.key(GroupRoutekit, "AddressCarrier") }

// Meta implements [Object].
func (o *AddressCarrier) Meta() *ObjectMeta { return &o.Metadata }

// MarshalJSON implements [json.Marshaler].
func (o *AddressCarrier) MarshalJSON() ([]byte, error) {
	type fields AddressCarrier
	return marshal(o.Key(), "v1", (*fields)(o))
}
