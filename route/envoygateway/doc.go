// Package envoygateway gives two of Envoy Gateway's kinds their meaning: HTTPRouteFilter
// and Backend. It uses only routekit's public API, so it also shows how to add your own.
//
// [WithHTTPRouteFilters] and [WithBackends] are options for [route.Compile]. A loader or a
// controller must read the objects too, and [route.KindsOf] lists their kinds for it.
//
// A field that the package does not carry out is never ignored in silence. The traffic
// that depends on it gets 500, and the route's status names the field. Under
// [route.AssumeMissing] the field is passed over, and listed as an assumption.
package envoygateway
