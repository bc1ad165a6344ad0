// This file sets aside the objects that are not compiled, but may bear on traffic,
// such as a vendor's policies. They travel with the others until they have their place.

package repo

import (
	"regexp"

	"github.com/routekit/routekit/route/api"
)

// An unread object is one that the loader passed to [route.Loader.Unread].
type unread struct{ *api.Custom }

// bystanders are the groups that hold most of a repository and never bear on routing,
// though some of their kinds have selectors.
var bystanders = regexp.MustCompile(`^(apps|batch|policy|autoscaling|(autoscaling|apiextensions|rbac\.authorization|admissionregistration|kustomize\.config)\.k8s\.io|monitoring\.coreos\.com|operator\.victoriametrics\.com|.*\.toolkit\.fluxcd\.io)$`)

func mayBearOnTraffic(o *api.Custom) bool {
	key := o.Key()
	return key.Kind == "Service" || key.Group != "" && !bystanders.MatchString(key.Group)
}

// All returns the valid objects, and then those that are not compiled.
func (m *Manifests) All() []api.Object {
	return append(m.Objects[:len(m.Objects):len(m.Objects)], m.uncompiled...)
}
