// Package feature names what a data plane may be unable to do.
//
// Give the names of what yours lacks to route.WithoutFeatures. A rule or listener that
// needs one of them then fails closed and says why, and the status of a GatewayClass
// lists the rest as supported.
//
// A feature has upstream's name where there is one. Some features are part of another,
// so a data plane that lacks [HTTPRouteRequestMirror] need not also name
// [HTTPRouteRequestPercentageMirror].
package feature
