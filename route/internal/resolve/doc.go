// Package resolve turns the references of a route into what they stand for.
//
// A route of any kind goes in. For each of its rules a [Rule] comes out: compiled
// matches, filters that are ready to run, and backends with their ports and policies.
// A reference into another namespace needs a ReferenceGrant.
//
// Nothing here fails as a whole. What is wrong is kept as a fault, and its place says
// what becomes of the traffic:
//
//   - A match that does not compile drops its rule.
//   - A filter that is invalid or does not resolve makes its rule answer 500.
//   - A backend that does not resolve makes its own share answer 500.
//   - A mirror that does not resolve is left out.
//
// [Stage.ListenerFilters] does the same for the filters of a listener.
package resolve
