// Package grpcauth asks auth servers that speak Envoy's ext_authz protocol,
// version 3, on behalf of [filter.ExternalAuth]. It is a module of its own, so
// that only its users depend on grpc-go.
//
// Give an [Authorizer] to the proxy in package route/proxy, which finds an
// endpoint and the TLS settings for each call. Another proxy sets
// [filter.AuthRequest.Address] itself, as in the example.
//
// # What the server gets
//
// The CheckRequest holds both ends of the client's connection, the SNI, and the
// request's protocol, scheme, method, host, path with query, headers and body.
// Header names are in lower case and repeated lines are joined. The headers
// always include :scheme, :method, :authority and :path. Bytes that are not UTF-8
// become "!", since protocol buffers cannot carry them in a string. The body is
// always in raw_body, and in body too if it is UTF-8.
//
// A verified client certificate is in source.certificate, as percent-encoded
// PEM. Then source.principal is its first URI, else its first DNS name, else its
// subject. The destination has an address but no principal.
//
// The proxy in route/proxy supplies the protocol, the destination and the
// certificate. Another proxy sets them in the [filter.AuthRequest].
//
// # What its reply does
//
// A status of OK allows the request, and any other denies it. A failed call,
// a reply without a status, and an error_response are outages.
//
// Of an ok_response, headers replace the request's unless they set append, and
// headers_to_remove and the query parameters apply after them.
// Its response_headers_to_add are appended, unless they unset append or have an
// append_action that overwrites. A denied_response goes to the client, with 403
// if it has no status.
package grpcauth
