// Package xbackend compiles XBackends, the destinations that say themselves how to
// connect to them.
//
// An XBackend goes in, and [Stage.Compile] checks it and resolves its certificates,
// once for all the routes that use it. A [Destination] comes out, which is all that
// those routes see. Once they have attached, [Stage.Status] gives the XBackend its
// status on each of their Gateways.
package xbackend
