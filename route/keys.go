package route

import (
	"cmp"
	"strings"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

func gatewayKey(namespace, name string) api.Key {
	return api.Key{Group: api.GroupGateway, Kind: "Gateway", Namespace: namespace, Name: name}
}

func namespaceKey(name string) api.Key {
	return api.Key{Kind: "Namespace", Name: name}
}

func localKey(ref api.LocalRef, namespace string) api.Key {
	return api.Key{Group: ref.Group, Kind: ref.Kind, Namespace: namespace, Name: ref.Name}
}

func certificateKey(ref api.ObjectRef, namespace string) api.Key {
	return api.Key{Group: ref.Group, Kind: cmp.Or(ref.Kind, "Secret"), Namespace: cmp.Or(ref.Namespace, namespace), Name: ref.Name}
}

func backendKey(ref target.BackendRef, namespace string) api.Key {
	return api.Key{Group: ref.Group, Kind: cmp.Or(ref.Kind, "Service"), Namespace: cmp.Or(ref.Namespace, namespace), Name: ref.Name}
}

func targetKey(ref api.TargetRef, namespace string) api.Key {
	return api.Key{Group: ref.Group, Kind: ref.Kind, Namespace: namespace, Name: ref.Name}
}

func kindOf(key api.Key) api.GroupKind {
	return api.GroupKind{Group: key.Group, Kind: key.Kind}
}

func isCore(key api.Key, kind string) bool {
	return key.Group == "" && key.Kind == kind
}

func isGateway(key api.Key) bool {
	return key.Group == api.GroupGateway && key.Kind == "Gateway"
}

// kindName names a kind for a message, as kubectl does.
func kindName(key api.Key) string {
	return strings.TrimSuffix(key.Kind+"."+key.Group, ".")
}

func originOf(object api.Object) match.Origin {
	meta := object.Meta()
	return match.Origin{Created: meta.CreationTimestamp, Name: meta.Namespace + "/" + meta.Name}
}

// compareAge orders objects as every conflict is settled: the oldest first, and
// then by namespace and name.
func compareAge(a, b api.Object) int {
	return originOf(a).Compare(originOf(b))
}
