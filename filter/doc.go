// Package filter carries out the filters of Gateway API routes, for any proxy.
// Each filter is a plain value with the JSON names of its manifest form. It is
// applied as it stands, and is safe for concurrent use while nobody changes it.
//
// # Running filters
//
// Put a request in an [Exchange] and call [Exchange.Run] with the filters of
// its rule, then again with those of the chosen backend. Each filter sees what
// the earlier ones did. The exchange then holds one of two results:
//
//   - An [Answer], to send to the client. For a gRPC call, send its
//     [Answer.GRPCStatus].
//   - No Answer. Forward the request with the exchange's host, path and query,
//     and with [Exchange.RequestEdits] made to its headers.
//
// Either way, make [Exchange.ResponseEdits] to the response. [Edits] are data,
// so the headers need not be an [net/http.Header].
//
// # The filters
//
//	HeaderModifier   edits request or response headers
//	QueryModifier    edits the query
//	Rewrite          changes the host or path
//	Redirect         answers with a Location
//	DirectResponse   answers with a fixed status and body
//	CORS             answers preflights, and sets CORS headers on responses
//	ExternalAuth     asks an auth server, and answers unless that consents
//	Mirror           says which requests to copy; the proxy sends them
//
// Only [ExternalAuth] does I/O, through an [Authorizer]. [HTTPAuthorizer] is the
// one for HTTP, and the module filter/grpcauth has the one for gRPC.
//
// A filter of your own is one method: see [Filter]. To see the response too, or to
// learn that the exchange is over, it calls [Exchange.OnResponse] or [Exchange.OnEnd].
// The proxy then owes those calls: see [Hooks]. A [Describer] tells tools what it does.
//
// # Failing closed
//
// Each value has a Validate method that tells whether it can be carried out: it
// rejects an unknown enum value, or a header that HTTP does not allow. It leaves
// the limits of the manifest schema to package route. Running a filter that is
// not valid answers 500.
//
// Text from a manifest, a request or an auth server stays text. It cannot end a
// header line, move a redirect to another host, or climb out of a rewritten
// prefix.
package filter
