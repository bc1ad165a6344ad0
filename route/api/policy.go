package api

import (
	"encoding/json"

	"github.com/routekit/routekit/retry"
	"github.com/routekit/routekit/target"
)

// A ReferenceGrant lets objects in other namespaces refer to objects in its own.
type ReferenceGrant struct {
	Metadata ObjectMeta         `json:"metadata"`
	Spec     ReferenceGrantSpec `json:"spec"`
}

// ReferenceGrantSpec permits references from any of From to any of To.
type ReferenceGrantSpec struct {
	From []GrantFrom `json:"from"`
	To   []GrantTo   `json:"to"`
}

// GrantFrom names objects that may refer.
type GrantFrom struct {
	Group     string `json:"group"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
}

// GrantTo names objects that may be referred to: all of a kind, without Name.
type GrantTo struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
	Name  string `json:"name,omitempty"`
}

// A TargetRef names the object that a policy applies to, in its namespace.
type TargetRef struct {
	Group       string `json:"group"`
	Kind        string `json:"kind"`
	Name        string `json:"name"`
	SectionName string `json:"sectionName,omitempty"` // in a BackendTLSPolicy, the name of a Service's port
}

// A BackendTLSPolicy makes Gateways speak TLS to a backend.
type BackendTLSPolicy struct {
	Metadata ObjectMeta           `json:"metadata"`
	Spec     BackendTLSPolicySpec `json:"spec"`
	Status   PolicyStatus         `json:"status,omitzero"`
}

// BackendTLSPolicySpec is the spec of a [BackendTLSPolicy].
type BackendTLSPolicySpec struct {
	TargetRefs []TargetRef       `json:"targetRefs"`
	Validation BackendValidation `json:"validation"`
	Options    map[string]string `json:"options,omitempty"`
}

// BackendValidation says which certificates a backend may present.
type BackendValidation struct {
	CACertificateRefs       []LocalRef       `json:"caCertificateRefs,omitempty"`
	WellKnownCACertificates string           `json:"wellKnownCACertificates,omitempty"` // "System"
	Hostname                string           `json:"hostname"`                          // the SNI
	SubjectAltNames         []SubjectAltName `json:"subjectAltNames,omitempty"`         // by default, Hostname
}

// A SubjectAltName is a name that a backend's certificate may hold.
type SubjectAltName struct {
	Type     string `json:"type"` // Hostname or URI
	Hostname string `json:"hostname,omitempty"`
	URI      string `json:"uri,omitempty"`
}

// An XBackendTrafficPolicy gives a backend a retry budget or sticky sessions.
type XBackendTrafficPolicy struct {
	Metadata ObjectMeta               `json:"metadata"`
	Spec     BackendTrafficPolicySpec `json:"spec"`
	Status   PolicyStatus             `json:"status,omitzero"`
}

// BackendTrafficPolicySpec is the spec of an [XBackendTrafficPolicy].
type BackendTrafficPolicySpec struct {
	TargetRefs         []TargetRef                `json:"targetRefs"`
	RetryConstraint    *retry.Constraint          `json:"retryConstraint,omitempty"`
	SessionPersistence *target.SessionPersistence `json:"sessionPersistence,omitempty"`
}

// An XTelemetryPolicy asks Gateways to trace requests. routekit validates it,
// and reports it as unsupported.
type XTelemetryPolicy struct {
	Metadata ObjectMeta          `json:"metadata"`
	Spec     TelemetryPolicySpec `json:"spec"`
	Status   PolicyStatus        `json:"status,omitzero"`
}

// TelemetryPolicySpec is the spec of an [XTelemetryPolicy].
type TelemetryPolicySpec struct {
	TargetRefs []TargetRef     `json:"targetRefs"`
	Tracing    json.RawMessage `json:"tracing,omitempty"` // with its defaults; it decodes into upstream's TracingConfig
}
