// Package retry carries out the retries, timeouts and retry budgets of
// Gateway API. It needs only the standard library.
//
// [Policy], [Timeouts] and [Constraint] are the fields of a manifest, and can
// as well be written in Go. A [Transport] applies them to any
// [net/http.RoundTripper]. A proxy that is not built on net/http runs its own
// loop with [Policy.Covers], [Policy.Wait], [Timeouts.ForGRPC] and a [Budget].
//
// # What is retried
//
// Without a Policy, or with zero Attempts, nothing. Otherwise, for any method:
//
//   - a response whose status is in Codes, or whose gRPC status came with the
//     response headers and is in Reasons, by default UNAVAILABLE;
//   - a failure to connect, the TLS handshake included;
//   - an HTTP/2 stream that the backend refused;
//   - an attempt that ran into the BackendRequest timeout before it had a response.
//
// A request whose connection or stream broke after it was sent may have been
// processed. It is retried only with [Transport.ResendIdempotent] or
// [Transport.ResendAnyMethod].
//
// Nothing is retried once the caller has the response headers. A request body
// is sent as it arrives and kept on the side, up to a limit, so a stream can be
// retried without being held back.
//
// # How a request ends
//
// When the retries run out, the result is the backend's last response. If the
// last attempt got none, it is the one from an earlier attempt. A timeout gives
// [ErrTimeout], and a retry that the Budget refuses [ErrBudget].
//
// An [net/http.Transport] below may on its own send an idempotent request again
// when a connection that it had used before breaks, and any request that HTTP/2
// turned away with GOAWAY or PROTOCOL_ERROR. That is part of one attempt. Only
// when there is no Policy does it also repeat a refused stream.
//
// # Budgets
//
// A Budget allows a retry while the retries of the last interval stay within a
// percentage of that interval's first attempts, or within the minimum rate. So
// with a budget of 10%, a backend that always fails receives 10% more attempts
// than there were requests. [Budgets] keeps one for each backend while the
// configuration changes.
//
// # gRPC
//
// A request with a gRPC content type is limited by its grpc-timeout header and
// by MaxStreamDuration, and each attempt tells the backend the time that is left.
//
// A retry carries grpc-previous-rpc-attempts. A backend's grpc-retry-pushback-ms
// replaces the wait before the next retry, or forbids that retry if it is
// negative or malformed. It never adds a retry that the Policy would not make.
package retry
