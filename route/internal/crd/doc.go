// Package crd lists the kinds that routekit reads, with their schemas.
//
// The schemas of Gateway API's kinds accept, reject and default what the CRDs
// of v1.6.3 and v1.7.1 do, per channel and version. A test in
// conformance/upstream compares them on mutated examples. The proposed channel
// adds routekit's proposals to the experimental one.
//
// To follow a new release, add it to the list in package schema, and mark what it
// changed as the uses of v17 do.
package crd
