package inspect

// The command and routekit's driver know Envoy Gateway's kinds. They connect to nothing,
// so they take the operator's consent to Backends for granted.

import (
	"slices"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/envoygateway"
)

// Vendors returns the options for vendors' kinds, except for kinds that the caller has
// a meaning of its own for.
func Vendors(except ...api.GroupKind) []route.Option {
	all := []route.Option{envoygateway.WithHTTPRouteFilters(), envoygateway.WithBackends(envoygateway.NotLocal)}
	return slices.DeleteFunc(all, func(o route.Option) bool { return slices.Contains(except, route.KindsOf(o)[0]) })
}
