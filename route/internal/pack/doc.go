// Package pack moves proposed fields out of routes and into carriers. It is the
// machinery of route.Pack, and the inverse of carrier.Unpack.
//
// It edits the trees of the manifests and not the objects, so all that routekit does
// not read stays as it was written, and no default is spelled out.
package pack
