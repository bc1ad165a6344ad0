package main

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

func TestGRPCRetries(t *testing.T) {
	const policy = "retry: {reasons: [UNAVAILABLE, resource-exhausted], attempts: 2, backoff: 1ms}"
	for _, tt := range []struct {
		name, fields string
		fault        codes.Code
		failures     int32
		headerFirst  bool
		size         int
		want         codes.Code
		calls        int32
	}{
		{name: "a listed status is retried", fields: policy, fault: codes.Unavailable, failures: 2, calls: 3},
		{name: "in either spelling", fields: policy, fault: codes.ResourceExhausted, failures: 1, calls: 2},
		{name: "the last status reaches the client", fields: policy, fault: codes.ResourceExhausted, failures: 9, want: codes.ResourceExhausted, calls: 3},
		{name: "one retry by default", fields: "retry: {reasons: [INTERNAL]}", fault: codes.Internal, failures: 9, want: codes.Internal, calls: 2},
		{name: "not another status", fields: policy, fault: codes.Internal, failures: 1, want: codes.Internal, calls: 1},
		{name: "not without a policy", fault: codes.Unavailable, failures: 1, want: codes.Unavailable, calls: 1},
		{name: "not after headers", fields: policy, fault: codes.Unavailable, failures: 1, headerFirst: true, want: codes.Unavailable, calls: 1},
		{name: "a large message is replayed", fields: policy, fault: codes.Unavailable, failures: 1, size: 500 << 10, calls: 2},
		{name: "not one past the limit", fields: policy, fault: codes.Unavailable, failures: 1, size: 2 << 20, want: codes.Unavailable, calls: 1},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var calls atomic.Int32
			backend := serveGRPC(t, func(s grpc.ServerStream) error {
				if calls.Add(1) > tt.failures {
					return replying("")(s)
				}
				_, err := receiveText(s)
				if err == nil && tt.headerFirst {
					err = s.SendHeader(metadata.Pairs("x-head", "1"))
				}
				if err != nil {
					return err
				}
				return status.Error(tt.fault, "failing")
			})
			text := "hi" + strings.Repeat("!", tt.size)
			reply, err := startRPC(t, service("rpc", backend), rpcRule(tt.fields)).call(method, text)
			if status.Code(err) != tt.want || err == nil && reply != text || calls.Load() != tt.calls {
				t.Errorf("%d bytes and %v after %d calls, want %v after %d", len(reply), err, calls.Load(), tt.want, tt.calls)
			}
		})
	}
}

func TestGRPCRetryContinuesAnOpenStream(t *testing.T) {
	var calls atomic.Int32
	backend := serveGRPC(t, func(s grpc.ServerStream) error {
		if calls.Add(1) > 1 {
			return replying("re:")(s)
		}
		if _, err := receiveText(s); err != nil {
			return err
		}
		return status.Error(codes.Unavailable, "restarting")
	})
	c := startRPC(t, service("rpc", backend), rpcRule("retry: {reasons: [UNAVAILABLE]}"))
	s := c.stream(method)
	c.converse(s, "replayed", "re:replayed")
	c.converse(s, "live", "re:live")
}

func TestGRPCRetryPrefersAnotherEndpoint(t *testing.T) {
	failing := serveGRPC(t, func(grpc.ServerStream) error { return status.Error(codes.Unavailable, "failing") })
	// This connection keeps its local port from others, and nothing listens
	// there, so connecting to it is refused.
	holder, err := net.Dial("tcp", listen(t).Addr().String())
	must(t, err)
	defer holder.Close()

	c := startRPC(t, service("rpc", failing, holder.LocalAddr(), serveGRPC(t, replying("ok"))), rpcRule("retry: {reasons: [UNAVAILABLE], attempts: 2, backoff: 1ms}"))
	for range 20 {
		c.wantReply(method, "", "ok")
	}
}

// The backend reports its deadline, so no test has to wait for one.
func TestGRPCDeadlineAtTheBackend(t *testing.T) {
	backend := serveGRPC(t, func(s grpc.ServerStream) error {
		left := "none"
		if deadline, ok := s.Context().Deadline(); ok {
			left = time.Until(deadline).Round(time.Hour).String()
		}
		return replying(left)(s)
	})
	for _, tt := range []struct {
		timeouts string
		client   time.Duration
		want     string
	}{
		{"{maxStreamDuration: 2h}", 0, "2h0m0s"},
		{"{maxStreamDuration: 2h}", time.Hour, "1h0m0s"},
		{"{maxStreamDuration: 2h, strictEnforcement: Allow}", 3 * time.Hour, "2h0m0s"},
		{"{maxStreamDuration: 2h, strictEnforcement: Deny}", 3 * time.Hour, "3h0m0s"},
		{"{maxStreamDuration: 2h, strictEnforcement: Deny}", 0, "2h0m0s"},
		{"{maxStreamDuration: 0s}", 3 * time.Hour, "3h0m0s"},
		{"{maxStreamDuration: 0s}", 0, "none"},
	} {
		t.Run(tt.timeouts+" and "+tt.client.String(), func(t *testing.T) {
			c := startRPC(t, service("rpc", backend), rpcRule("timeouts: "+tt.timeouts))
			if tt.client > 0 {
				var cancel context.CancelFunc
				c.ctx, cancel = context.WithTimeout(c.ctx, tt.client)
				defer cancel()
			}
			c.wantReply(method, "", tt.want)
		})
	}
}

// These backends ignore their deadline, so the status must come from the gateway.
func TestGRPCTimeoutExpires(t *testing.T) {
	for name, greeting := range map[string]bool{"before the headers": false, "in the middle of a stream": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			backend := serveH2C(t, func(w http.ResponseWriter, r *http.Request) {
				if greeting {
					w.Header().Set("Content-Type", "application/grpc")
					_, _ = w.Write(make([]byte, 5)) // an empty message
					_ = http.NewResponseController(w).Flush()
				}
				<-r.Context().Done()
			})
			s := startRPC(t, service("rpc", backend), rpcRule("timeouts: {maxStreamDuration: 200ms}")).stream(method)
			_, err := receiveText(s)
			if err == nil && greeting {
				_, err = receiveText(s)
			}
			if status.Code(err) != codes.DeadlineExceeded {
				t.Errorf("the stream ends with %v", err)
			}
		})
	}
}

func serveH2C(t *testing.T, h http.HandlerFunc) net.Addr {
	server := httptest.NewUnstartedServer(h)
	server.Config.Protocols = new(http.Protocols)
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	server.Start()
	t.Cleanup(server.Close)
	return server.Listener.Addr()
}
