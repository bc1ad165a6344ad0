// Package carrier knows how a route and its carriers fit together.
//
// A carrier holds what Gateway API's CRDs would drop. In its place the route has a
// reference to the carrier, and a stand-in. Those are all that is left when the
// carrier is missing or another implementation reads the route, so they decide how the
// route fails:
//
//   - The reference does not resolve, so whatever the stand-in matches gets an error.
//   - The stand-in of a rule that forwards is narrow. It matches no ordinary request,
//     so the rule takes nothing from the others.
//   - The stand-in of a guard is wide. It matches all that the guard did and ranks no
//     lower, so nothing slips past to a rule behind it.
//
// Package pack writes the stand-ins. [Unpack] puts the carried fields back, but only
// where it finds the stand-ins that they call for.
package carrier
