// Package repo reads what a repository would apply to a cluster.
//
// A [Reader] takes plain files, Kustomize folders and Flux entry folders. It
// loads them with a route.Loader, moves the positions of rendered objects back to
// their source files, and sifts the problems: a repository holds much that has
// nothing to do with routing, and none of that is an error. What may route
// traffic but cannot be checked, such as an Ingress, gets a notice.
package repo
