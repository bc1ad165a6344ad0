package api

import (
	"cmp"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/retry"
	"github.com/routekit/routekit/target"
)

// CommonRouteSpec is the part of the spec that all five route kinds have.
type CommonRouteSpec struct {
	ParentRefs []ParentRef `json:"parentRefs,omitempty"`

	// UseDefaultGateways "All" also attaches the route to every default Gateway.
	UseDefaultGateways string `json:"useDefaultGateways,omitempty"`
}

// A ParentRef names a Gateway or ListenerSet, and perhaps some of its listeners.
type ParentRef struct {
	Group       *string `json:"group,omitempty"` // nil means GroupGateway
	Kind        string  `json:"kind,omitempty"`  // "Gateway" by default
	Namespace   string  `json:"namespace,omitempty"`
	Name        string  `json:"name"`
	SectionName string  `json:"sectionName,omitempty"`
	Port        int     `json:"port,omitempty"`
}

// Key returns the key of the parent, for a reference held by an object in the
// given namespace.
func (r ParentRef) Key(namespace string) Key {
	key := Key{GroupGateway, cmp.Or(r.Kind, "Gateway"), cmp.Or(r.Namespace, namespace), r.Name}
	if r.Group != nil {
		key.Group = *r.Group
	}
	return key
}

// An HTTPRoute routes HTTP requests.
type HTTPRoute struct {
	Metadata ObjectMeta    `json:"metadata"`
	Spec     HTTPRouteSpec `json:"spec"`
	Status   RouteStatus   `json:"status,omitzero"`
}

// HTTPRouteSpec is the spec of an [HTTPRoute].
type HTTPRouteSpec struct {
	CommonRouteSpec
	Hostnames []string   `json:"hostnames,omitempty"`
	Rules     []HTTPRule `json:"rules,omitempty"` // by default, one zero rule
}

// An HTTPRule takes the requests that meet any of its matches, or all requests
// if it has none.
type HTTPRule struct {
	Name               string                     `json:"name,omitempty"`
	Matches            []match.HTTP               `json:"matches,omitempty"`
	Filters            []Filter                   `json:"filters,omitempty"`
	BackendRefs        []BackendRef               `json:"backendRefs,omitempty"`
	Timeouts           *retry.Timeouts            `json:"timeouts,omitempty"`
	Retry              *retry.Policy              `json:"retry,omitempty"`
	SessionPersistence *target.SessionPersistence `json:"sessionPersistence,omitempty"`
}

// A GRPCRoute routes gRPC calls.
type GRPCRoute struct {
	Metadata ObjectMeta    `json:"metadata"`
	Spec     GRPCRouteSpec `json:"spec"`
	Status   RouteStatus   `json:"status,omitzero"`
}

// GRPCRouteSpec is the spec of a [GRPCRoute].
type GRPCRouteSpec struct {
	CommonRouteSpec
	Hostnames []string   `json:"hostnames,omitempty"`
	Rules     []GRPCRule `json:"rules,omitempty"`
}

// A GRPCRule takes the calls that meet any of its matches, or all calls if it
// has none. Timeouts and Retry are proposals.
type GRPCRule struct {
	Name               string                     `json:"name,omitempty"`
	Matches            []match.GRPC               `json:"matches,omitempty"`
	Filters            []Filter                   `json:"filters,omitempty"`
	BackendRefs        []BackendRef               `json:"backendRefs,omitempty"`
	Timeouts           *retry.Timeouts            `json:"timeouts,omitempty"`
	Retry              *retry.Policy              `json:"retry,omitempty"`
	SessionPersistence *target.SessionPersistence `json:"sessionPersistence,omitempty"`
}

// A TLSRoute routes TLS connections by their server name.
type TLSRoute struct {
	Metadata ObjectMeta   `json:"metadata"`
	Spec     TLSRouteSpec `json:"spec"`
	Status   RouteStatus  `json:"status,omitzero"`
}

// TLSRouteSpec is the spec of a [TLSRoute].
type TLSRouteSpec struct {
	CommonRouteSpec
	Hostnames []string   `json:"hostnames,omitempty"`
	Rules     []ConnRule `json:"rules"`
}

// A TCPRoute routes TCP connections.
type TCPRoute struct {
	Metadata ObjectMeta    `json:"metadata"`
	Spec     ConnRouteSpec `json:"spec"`
	Status   RouteStatus   `json:"status,omitzero"`
}

// A UDPRoute routes UDP flows.
type UDPRoute struct {
	Metadata ObjectMeta    `json:"metadata"`
	Spec     ConnRouteSpec `json:"spec"`
	Status   RouteStatus   `json:"status,omitzero"`
}

// ConnRouteSpec is the spec of a [TCPRoute] or [UDPRoute].
type ConnRouteSpec struct {
	CommonRouteSpec
	Rules []ConnRule `json:"rules"`
}

// A ConnRule takes the connections that meet any of its matches, or all
// connections if it has none. Matches are a proposal for TCP and UDP.
type ConnRule struct {
	Name        string            `json:"name,omitempty"`
	Matches     []match.Addresses `json:"matches,omitempty"`
	BackendRefs []BackendRef      `json:"backendRefs,omitempty"`
}

// A BackendRef is one destination of a rule.
type BackendRef struct {
	target.BackendRef
	Weight  *int     `json:"weight,omitempty"`  // nil means 1
	Filters []Filter `json:"filters,omitempty"` // for HTTP and gRPC
}

// A Filter is one step in the handling of a request. Type names the one other
// field that is set, and is spelled like it.
type Filter struct {
	Type                   string                 `json:"type"`
	RequestHeaderModifier  *filter.HeaderModifier `json:"requestHeaderModifier,omitempty"`
	ResponseHeaderModifier *filter.HeaderModifier `json:"responseHeaderModifier,omitempty"`
	QueryParamModifier     *filter.QueryModifier  `json:"queryParamModifier,omitempty"`
	RequestMirror          *filter.Mirror         `json:"requestMirror,omitempty"`
	RequestRedirect        *filter.Redirect       `json:"requestRedirect,omitempty"`
	URLRewrite             *filter.Rewrite        `json:"urlRewrite,omitempty"`
	CORS                   *filter.CORS           `json:"cors,omitempty"`
	ExternalAuth           *filter.ExternalAuth   `json:"externalAuth,omitempty"`
	ExtensionRef           *LocalRef              `json:"extensionRef,omitempty"`
}

// A DirectResponse is a fixed answer, which a rule gives by naming it in an
// ExtensionRef filter.
type DirectResponse struct {
	Group    string                `json:"-"` // GroupKgateway (the default) or GroupGloo
	Metadata ObjectMeta            `json:"metadata"`
	Spec     filter.DirectResponse `json:"spec"`
}
