// Package oracle tests routekit's loading against Kubernetes' own code, without
// a cluster: the API server's validation of the CRDs of each release of Gateway
// API, kubectl's YAML reader, and upstream's Go types and example files.
//
// The comparison on mutated examples runs briefly by default. For a long run:
//
//	go test ./oracle -run Mutations -v -timeout 0 -seeds 20 -mutations 5000
package oracle
