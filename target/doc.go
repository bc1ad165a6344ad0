// Package target decides where traffic goes: to which backend, to which of its
// endpoints, and which addresses a DNS name gets. It needs no manifest and no
// cluster.
//
// # Backends and endpoints
//
// A [BackendRef] names a backend. [Pick] chooses among a rule's backends by
// weight, and [Endpoints.Pick] among the ready endpoints of the chosen one.
// Neither allocates, and both take their randomness as an argument.
//
// [Endpoints] is fed with EndpointSlices as they change. Keep one for the life
// of the program: it does not depend on the routing table.
//
// # Sessions
//
// [SessionPersistence] keeps a client at one endpoint, whatever the weights.
// For each request to a rule that has it:
//
//  1. Call [Sessions.Lookup]. Use the session that it finds, if the rule still
//     has its backend and [Endpoints.Serves] its address.
//  2. Otherwise pick a backend and an endpoint as usual.
//  3. If the session is new, or [Session.Renew] is set, add the header line
//     from [Sessions.Issue] to the response.
//
// The client holds the session as an encrypted, authenticated token that is
// good for one rule. Replicas share sessions by sharing keys, and a token opens
// in every later release.
//
// # DNS
//
// [DNSStrategy.Pick] chooses between the targets that a route names, those
// that its gateway names, and the gateway's addresses, and says which it took.
// Package route applies it to a table's routes, and returns a [DNSRecord] for
// each name and type.
package target
