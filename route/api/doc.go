// Package api holds the resources that routekit reads and the statuses that it
// computes: Gateway API v1.7.1 with the proposals that routekit implements,
// DirectResponse, Knative Routes, and what routing needs of the core kinds.
//
// Objects come from [route.Load], [route.Parse] and [route.FromKubernetes], or
// are built in Go. Every object is a pointer that implements [Object].
//
// # Zero values
//
// A zero field means what leaving it out of a manifest means, so an object
// built in Go needs no defaulting. A field is a pointer only where zero and
// absent differ, as for a backend's weight.
//
// # Shared types
//
// Matches, filters, retry policies and backend references are the types of
// packages match, filter, retry and target. The five route kinds share
// [CommonRouteSpec], [BackendRef], [Filter] and [RouteStatus]. Gateways and
// ListenerSets share [Listener]. A shared type may have a field that one of its
// kinds lacks; loading a manifest rejects that field. In the same way the types
// have the fields of both Gateway API v1.6 and v1.7.
//
// # JSON
//
// Field names in JSON are upstream's. An object marshals to a manifest for the
// newest version of its kind, with apiVersion and kind, and a [Status] marshals
// to JSON that unmarshals into upstream's status type. A [Secret] marshals
// without its data.
//
// # Other kinds
//
// A custom filter or backend may refer to an object of your own kind. Pass it
// around as a [Custom], or give your own type the two methods of [Object].
//
// [route.Load]: https://pkg.go.dev/github.com/routekit/routekit/route#Load
// [route.Parse]: https://pkg.go.dev/github.com/routekit/routekit/route#Parse
// [route.FromKubernetes]: https://pkg.go.dev/github.com/routekit/routekit/route#FromKubernetes
package api
