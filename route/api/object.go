package api

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"
)

// API groups. The core group is "".
const (
	GroupGateway      = "gateway.networking.k8s.io"
	GroupExperimental = "gateway.networking.x-k8s.io"
	GroupDiscovery    = "discovery.k8s.io"
	GroupCertificates = "certificates.k8s.io"
	GroupKnative      = "serving.knative.dev"
	GroupKgateway     = "gateway.kgateway.dev"
	GroupGloo         = "gateway.gloo.solo.io"
)

// An Object is a Kubernetes resource.
type Object interface {
	Key() Key
	Meta() *ObjectMeta
}

// A Key identifies an object. Kind is spelled as in a manifest, such as
// "HTTPRoute". Namespace is empty for a cluster-scoped kind.
type Key struct {
	Group, Kind, Namespace, Name string
}

// String returns "Kind/namespace/name", or "Kind/name" without a namespace.
func (k Key) String() string {
	if k.Namespace == "" {
		return k.Kind + "/" + k.Name
	}
	return k.Kind + "/" + k.Namespace + "/" + k.Name
}

// Compare orders keys by kind, namespace, name and group.
func (k Key) Compare(other Key) int {
	return cmp.Or(
		strings.Compare(k.Kind, other.Kind),
		strings.Compare(k.Namespace, other.Namespace),
		strings.Compare(k.Name, other.Name),
		strings.Compare(k.Group, other.Group),
	)
}

// A GroupKind names a kind of object.
type GroupKind struct {
	Group, Kind string
}

// ObjectMeta is the metadata that every object has.
type ObjectMeta struct {
	Name              string            `json:"name,omitempty"`
	Namespace         string            `json:"namespace,omitempty"`
	UID               string            `json:"uid,omitempty"`
	ResourceVersion   string            `json:"resourceVersion,omitempty"`
	Generation        int64             `json:"generation,omitempty"`
	CreationTimestamp time.Time         `json:"creationTimestamp,omitzero"`
	DeletionTimestamp time.Time         `json:"deletionTimestamp,omitzero"`
	Labels            map[string]string `json:"labels,omitempty"`
	Annotations       map[string]string `json:"annotations,omitempty"`
	OwnerReferences   []OwnerRef        `json:"ownerReferences,omitempty"`

	// Source is zero unless the object was read from a manifest.
	Source Source `json:"-"`
}

func (m *ObjectMeta) key(group, kind string) Key {
	return Key{group, kind, m.Namespace, m.Name}
}

// An OwnerRef names the owner of an object, in the same namespace.
type OwnerRef struct {
	APIVersion         string `json:"apiVersion"`
	Kind               string `json:"kind"`
	Name               string `json:"name"`
	UID                string `json:"uid"`
	Controller         bool   `json:"controller,omitempty"`
	BlockOwnerDeletion bool   `json:"blockOwnerDeletion,omitempty"`
}

// A LocalRef refers to an object in the namespace of the one that holds it.
type LocalRef struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
	Name  string `json:"name"`
}

// An ObjectRef refers to an object, by default in the namespace of the one that
// holds it. In a reference to a certificate, Kind is "Secret" by default.
type ObjectRef struct {
	Group     string `json:"group"`
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// A Custom is an object of a kind that has no type in this package: one of your
// own, or an XMesh, which routekit validates but does not serve.
type Custom struct {
	APIVersion string          `json:"apiVersion"`
	Kind       string          `json:"kind"`
	Metadata   ObjectMeta      `json:"metadata"`
	Spec       json.RawMessage `json:"spec,omitempty"`
	// Status is as stored. [MergeStatus] takes it for a [PolicyStatus].
	Status json.RawMessage `json:"status,omitempty"`
}

// Key implements [Object].
func (c *Custom) Key() Key {
	group, _, ok := strings.Cut(c.APIVersion, "/")
	if !ok {
		group = ""
	}
	return c.Metadata.key(group, c.Kind)
}

// Meta implements [Object].
func (c *Custom) Meta() *ObjectMeta { return &c.Metadata }
