package api

import (
	"fmt"
	"io"

	"github.com/routekit/routekit/target"
)

// A Namespace carries the labels that listeners select routes by.
type Namespace struct {
	Metadata ObjectMeta `json:"metadata"`
}

// A Service is the usual backend.
type Service struct {
	Metadata ObjectMeta  `json:"metadata"`
	Spec     ServiceSpec `json:"spec"`
}

// ServiceSpec is what routing needs of the spec of a [Service].
type ServiceSpec struct {
	Type         string        `json:"type,omitempty"` // ClusterIP (the default), NodePort, LoadBalancer or ExternalName
	Ports        []ServicePort `json:"ports,omitempty"`
	ClusterIP    string        `json:"clusterIP,omitempty"` // "None" for a headless Service
	ClusterIPs   []string      `json:"clusterIPs,omitempty"`
	ExternalName string        `json:"externalName,omitempty"`
}

// A ServicePort is one port of a [Service]. Its name ties it to a port of the
// Service's EndpointSlices.
type ServicePort struct {
	Name        string `json:"name,omitempty"`
	Protocol    string `json:"protocol,omitempty"` // TCP (the default), UDP or SCTP
	AppProtocol string `json:"appProtocol,omitempty"`
	Port        int    `json:"port"`
}

// An EndpointSlice lists endpoints of the Service that its label
// kubernetes.io/service-name names.
type EndpointSlice struct {
	Metadata ObjectMeta `json:"metadata"`
	target.EndpointSlice
}

// A ConfigMap holds CA certificates, or Knative's settings.
type ConfigMap struct {
	Metadata   ObjectMeta        `json:"metadata"`
	Data       map[string]string `json:"data,omitempty"`
	BinaryData map[string][]byte `json:"binaryData,omitempty"`
}

// A ClusterTrustBundle holds CA certificates for the whole cluster.
type ClusterTrustBundle struct {
	Metadata ObjectMeta             `json:"metadata"`
	Spec     ClusterTrustBundleSpec `json:"spec"`
}

// ClusterTrustBundleSpec is the spec of a [ClusterTrustBundle].
type ClusterTrustBundleSpec struct {
	SignerName  string `json:"signerName,omitempty"`
	TrustBundle string `json:"trustBundle"` // in PEM
}

// A Secret holds a certificate and its key. A manifest's stringData is merged
// into Data, as Kubernetes merges it.
type Secret struct {
	Metadata ObjectMeta `json:"metadata"`
	Type     string     `json:"type,omitempty"`
	Data     SecretData `json:"-"`
}

// Format implements [fmt.Formatter]. With any verb it prints only the key.
func (s Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, s.Key().String()) }

// SecretData is the decoded content of a [Secret]. It prints, logs and marshals
// as "[redacted]".
type SecretData map[string][]byte

const redacted = "[redacted]"

// Format implements [fmt.Formatter].
func (SecretData) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, redacted) }

// MarshalText implements [encoding.TextMarshaler].
func (SecretData) MarshalText() ([]byte, error) { return []byte(redacted), nil }
