// Package crd lists the kinds that routekit reads, with their schemas.
//
// The schemas of Gateway API's kinds accept, reject and default what the CRDs
// of v1.6.3 do, per channel and version. A test in conformance/upstream compares
// the two on mutated examples. The proposed channel adds routekit's proposals to
// the experimental one.
package crd
