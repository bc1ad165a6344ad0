// Package policy attaches policies to their targets.
//
// A BackendTLSPolicy or an XBackendTrafficPolicy goes in, and [Compile] resolves
// its own references. Two things come out. [Stage.OnBackend] tells a route what the
// policies on one of its backends ask for, where the oldest wins a conflict.
// [Stage.Status] gives a policy its status on each Gateway whose routes reach one of
// its targets.
package policy
