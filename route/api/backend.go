package api

import "github.com/routekit/routekit/target"

// An XBackend is a destination that says itself how to connect to it: a host
// outside the cluster, or the Pods that a selector finds.
type XBackend struct {
	Metadata ObjectMeta   `json:"metadata"`
	Spec     XBackendSpec `json:"spec"`
	Status   PolicyStatus `json:"status,omitzero"`
}

// XBackendSpec is the spec of an [XBackend]. Type is ExternalHostname or
// EndpointSelector, and names the one of those two fields that is set.
type XBackendSpec struct {
	Type             string            `json:"type"`
	ExternalHostname *ExternalHostname `json:"externalHostname,omitempty"`
	EndpointSelector *LabelSelector    `json:"endpointSelector,omitempty"` // of Pods in the XBackend's namespace
	Port             XBackendPort      `json:"port"`

	// Protocol is HTTP, HTTP11, HTTP2, H2C, GRPC, WSS, MCP or TCP. By default it
	// follows from the route.
	Protocol string      `json:"protocol,omitempty"`
	TLS      XBackendTLS `json:"tls,omitzero"`

	SessionPersistence *target.SessionPersistence `json:"sessionPersistence,omitempty"` // for an EndpointSelector
}

// An ExternalHostname names a host outside the cluster.
type ExternalHostname struct {
	Hostname string `json:"hostname"`
}

// An XBackendPort is the port that an [XBackend] is reached on.
type XBackendPort struct {
	Number int `json:"number"` // also read from "port", as Gateway API v1.6 spells it
}

// XBackendTLS says whether and how a Gateway speaks TLS to an [XBackend].
type XBackendTLS struct {
	Mode                 string             `json:"mode,omitempty"`                 // None (the default), ServerOnly or ClientAndServer
	ClientCertificateRef *ObjectRef         `json:"clientCertificateRef,omitempty"` // for ClientAndServer
	Validation           *BackendValidation `json:"validation,omitempty"`           // optional only in Gateway API v1.6
}
