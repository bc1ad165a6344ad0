// Package controller keeps a [route.Table] current from a Kubernetes API server,
// and writes status back. [Add] adds it to a controller-runtime manager. The
// caller brings the data plane, as a function that receives each table.
//
//	watches -> batch -> route.Compiler -> Config.Serve      on every replica
//	                                          |
//	                                          +--> writes   on the leader
//
// Nothing is served until every installed kind has been listed in full, since a
// table made of some of the objects could open a route that the rest would
// close. A kind whose CRD is missing is watched from the time that it arrives.
//
// The replicas elect a leader among themselves, apart from the manager's own
// election. A replica that loses the Lease stops writing and goes on serving.
// The leader writes the status of a table only after Serve has returned, and
// serving never waits for a write.
//
// Options in [Config] have the leader write more: the condition Ready on routes,
// DNSEndpoints for external-dns, a Service for each Gateway, and the objects
// that Knative Routes need. docs/controller.md lists the permissions for each.
package controller
