// Package subroute turns a Knative Route into plain HTTPRoutes and Services,
// which any Gateway API implementation can serve.
//
// A Route with N tags has N+1 sub-routes: the main one, which splits traffic
// by percent, and one for each tag, which sends everything to the tag's
// revision. Each sub-route has a name, such as "beta-shop", and with it:
//
//	Service    beta-shop                  the placeholder, which reserves the name
//	HTTPRoute  beta-shop.external         beta-shop.default.example.com
//	HTTPRoute  beta-shop.local            beta-shop.default, .svc and .svc.cluster.local
//	HTTPRoute  beta-shop.external-header  Knative-Serving-Tag: beta on the main host,
//	HTTPRoute  beta-shop.local-header       if tag-header routing is on
//
// The label networking.knative.dev/visibility: cluster-local hides a sub-route
// when it is on the placeholder, and all of them when it is on the Route.
// A hidden sub-route has no HTTPRoute on an external gateway.
//
// A Knative Service stands for the Route of the same name, unless that Route is
// present. See [Plan.Service].
//
// # Use
//
// [ReadSettings] reads Knative's ConfigMaps, and [Expand] gives a [Plan] for
// each Route. Package route does both when it compiles, so a program that only
// routes requests needs neither.
//
// A controller carries out [Plan.Steps] in order, stops at the first error,
// and then writes [Plan.Status]. Creating a Service fails if its name is
// taken, so two Routes cannot win one name even when a cache is stale. Once
// the cluster is as planned there are no steps.
//
// # Failures
//
// A Route that wants a name or a host that is not its own serves nothing.
// An existing owner reference decides; otherwise the oldest Route does.
//
// A Route that fails for any other reason, such as a missing revision, gets no
// new HTTPRoutes but keeps those that it has, so that a typo takes no traffic
// down. Hiding a sub-route takes effect even then.
//
// Nothing here does I/O or changes its arguments.
package subroute
