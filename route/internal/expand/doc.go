// Package expand works out which routes there are to compile.
//
// The caller's objects go in. The store's routes come out: the caller's own, and the
// HTTPRoutes that its Knative Routes stand for. A generated HTTPRoute takes the place
// of a stored one with the same key, and a stored one that is stale is left out.
package expand
