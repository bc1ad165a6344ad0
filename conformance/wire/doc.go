// Package wire asks a running gateway the questions of a test file, over
// sockets. It is the part of a [conformance.Driver] that is the same for every
// real gateway, in any language and in or out of a cluster.
//
// A [Prober] plays both ends. It starts an echo server for each port of each
// Service in the manifests, and it is the client that sends each query. What
// arrives at the echo servers, and what comes back, becomes the outcome.
//
// The rest of the driver has three jobs:
//
//   - For a load, call [Prober.StartBackends], and give the gateway the manifests
//     and the EndpointSlices that it returns. Reply when the gateway has caught up.
//   - Say in [Prober.Locate] at which address a listener's port is served.
//   - Pass requests and connections to [Prober.Ask], and answer the other queries.
//
// # What is sent
//
// A request goes out in HTTP/1.1 with its target as typed, and a gRPC call in
// HTTP/2, with or without TLS. It has one extra header, Wire-Probe, by which the
// echo servers know it. A connection sends one line or one datagram.
//
// The client takes any certificate from the gateway. If the gateway asks for
// one, the client shows the first of the manifests' Secrets that suits.
//
// # The echo servers
//
// Each speaks HTTP/1.1, HTTP/2 and the line of a connection, with or without
// TLS, and takes its certificates from the manifests' Secrets too. It is an error
// if a request reaches it in plain text although a BackendTLSPolicy targets it.
// It refuses an HTTPS request that was passed through to it unread.
// As an auth server, over HTTP or gRPC, it always consents.
//
// # What cannot be seen
//
// The wire shows no listener, route or rule, and shows shares only as a sample.
// So each reply has [conformance.Reply.Observed] set, which makes the runner
// judge only what can be seen, and ask for a larger sample where it needs one.
//
// A query that names a source or destination address is unsupported, and so is
// one whose backend needs a certificate from the system's authorities.
package wire
