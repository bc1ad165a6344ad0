package spec

import (
	"cmp"
	"strings"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

// A reference leaves out what has a default, such as its namespace. The functions
// here fill that in, and give the key of the object that the reference names.

// GatewayKey returns the key of a Gateway.
func GatewayKey(namespace, name string) api.Key {
	return api.Key{Group: api.GroupGateway, Kind: "Gateway", Namespace: namespace, Name: name}
}

// NamespaceKey returns the key of a Namespace.
func NamespaceKey(name string) api.Key {
	return api.Key{Kind: "Namespace", Name: name}
}

// LocalKey returns the key that a reference within namespace names.
func LocalKey(ref api.LocalRef, namespace string) api.Key {
	return api.Key{Group: ref.Group, Kind: ref.Kind, Namespace: namespace, Name: ref.Name}
}

// CertificateKey returns the key that a reference to a certificate names.
func CertificateKey(ref api.ObjectRef, namespace string) api.Key {
	return api.Key{Group: ref.Group, Kind: cmp.Or(ref.Kind, "Secret"), Namespace: cmp.Or(ref.Namespace, namespace), Name: ref.Name}
}

// BackendKey returns the key that a reference to a backend names.
func BackendKey(ref target.BackendRef, namespace string) api.Key {
	return api.Key{Group: ref.Group, Kind: cmp.Or(ref.Kind, "Service"), Namespace: cmp.Or(ref.Namespace, namespace), Name: ref.Name}
}

// TargetKey returns the key that a policy's target names.
func TargetKey(ref api.TargetRef, namespace string) api.Key {
	return api.Key{Group: ref.Group, Kind: ref.Kind, Namespace: namespace, Name: ref.Name}
}

// KindOf returns the group and kind of a key.
func KindOf(key api.Key) api.GroupKind {
	return api.GroupKind{Group: key.Group, Kind: key.Kind}
}

// KindName names the kind of a key for a message, as kubectl does.
func KindName(key api.Key) string {
	return strings.TrimSuffix(key.Kind+"."+key.Group, ".")
}

// IsCore reports whether key is of the given kind in Kubernetes' core group.
func IsCore(key api.Key, kind string) bool {
	return key.Group == "" && key.Kind == kind
}

// IsGateway reports whether key names a Gateway.
func IsGateway(key api.Key) bool {
	return key.Group == api.GroupGateway && key.Kind == "Gateway"
}

// OriginOf returns what ranks an object in every conflict: the oldest comes first,
// and then namespace and name decide.
func OriginOf(object api.Object) match.Origin {
	meta := object.Meta()
	return match.Origin{Created: meta.CreationTimestamp, Name: meta.Namespace + "/" + meta.Name}
}
