// Routekit answers questions about Gateway API manifests, without a cluster.
//
// Usage:
//
//	routekit explain -f PATH URL   where a request goes, and why
//	routekit check -f PATH         what is wrong
//	routekit test FILE...          run test files
//	routekit tree -f PATH          the compiled table
//	routekit dns -f PATH           the DNS records that the routes ask for
//	routekit diff OLD NEW          the requests that a change affects
//	routekit driver                speak the driver protocol
//
// "routekit help COMMAND" gives each command's flags and examples. The exit code
// is 0 when all is fine, 1 for findings or failures, and 2 for a wrong call or
// unreadable input.
package main
