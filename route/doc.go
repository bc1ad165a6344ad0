// Package route compiles Gateway API objects into a table, and answers
// questions about that table.
//
//	objects, err := route.Load("deploy/")
//	table := route.Compile(objects)
//	gateway := table.Gateway("infra", "edge")
//
//	req := match.FromHTTP(r)
//	rule := gateway.Match(80, &req)
//
// A [Table] is immutable, and nothing here opens a socket or reads a clock.
// Package route/proxy carries decisions out on real traffic.
//
// # How a request is routed
//
//  1. The most specific listener on the port takes it, and no other is tried.
//     On HTTPS, the server name and the Host must pick the same one.
//  2. Of the matches on that listener that hold, the first in order of
//     precedence wins. Package match defines that order.
//  3. The rule's filters run in order. One of them may answer.
//  4. A backend is picked, by the request's session or else by weight.
//  5. That backend's filters run.
//
// Four methods of [Gateway] go through these steps, and each has a twin for
// TLS, TCP and UDP connections:
//
//   - [Gateway.Match] stops after the second, and returns the rule.
//   - [Gateway.Decide] takes them all, and returns what a proxy must do.
//   - [Gateway.Outcome] returns all that may happen, in shares, without I/O.
//   - [Gateway.Explain] says why each other rule did not win.
//
// # When something is wrong
//
// [Load] and [Parse] reject what a cluster would. [Compile] rejects nothing: a
// fault shows in the status of the object that has it, see [Table.Status] and
// [Table.Problems], and leaves other objects alone. Routing fails closed. A rule
// whose filter cannot run keeps its matches and answers 500, so that its traffic
// never falls to another route.
//
// # Controllers
//
// A [Compiler] takes objects one at a time, from [FromKubernetes], and redoes
// only what each change touches. It returns the keys whose status changed, and
// [api.MergeStatus] says whether that needs a write. Endpoints, session keys and
// retry budgets live in a [State] beside the tables, so that Pods come and go
// without compiling anything.
//
// Knative Routes among the objects are expanded into HTTPRoutes as if all their
// steps had been carried out. That suits files. A controller takes those steps
// itself, with package route/subroute.
//
// # Extension points
//
// Each is an [Option]: [WithMatcher] for match conditions such as CEL,
// [WithPolicyKind] for policies, [WithFilterKind] for ExtensionRef filters,
// [WithDestinationKind] for backends other than Services, and [WithNamedAddresses].
package route
