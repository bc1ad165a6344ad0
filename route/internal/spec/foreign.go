package spec

import (
	"strings"

	"github.com/routekit/routekit/route/api"
)

// A reference to a kind that routekit does not know may be right for another
// implementation, or it may be a slip such as "kind: service". This file tells them apart.

// IsForeignBackend reports whether some implementation may take backends of a kind: one
// from a vendor's group, or a route to delegate to.
func IsForeignBackend(kind api.GroupKind) bool {
	if kind.Group == api.GroupGateway || kind.Group == api.GroupExperimental {
		return CarriesRequests(kind.Kind)
	}
	return strings.Contains(kind.Group, ".")
}

// IsForeignParent reports whether a parent is of such a kind, or is a mesh's Service.
func IsForeignParent(key api.Key) bool {
	isOurs := key.Kind == "Gateway" || key.Kind == "ListenerSet" // in whatever group
	return IsCore(key, "Service") || !isOurs && IsForeignBackend(KindOf(key))
}
