// Package attach works out which listeners a route is on.
//
// A route goes in, with the Gateways and ListenerSets as [Parent] values, which hold
// only what decides whether a route gets in. A [Result] comes out. It has a verdict
// for each of the route's parents, and a [Placement] for each listener that takes it.
//
// A listener takes a route if the route's reference selects it, if it allows the
// route's kind and namespace, and if the two have a host in common. By default an
// HTTPRoute and a GRPCRoute cannot share a hostname on a listener, so the older
// displaces the newer.
package attach
