package main

import (
	"context"
	"errors"
	"io"
	"net"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// The tests' services need no generated code: every message is one string.
type messageStream interface {
	SendMsg(any) error
	RecvMsg(any) error
}

func sendText(s messageStream, text string) error { return s.SendMsg(wrapperspb.String(text)) }

func receiveText(s messageStream) (string, error) {
	var m wrapperspb.StringValue
	err := s.RecvMsg(&m)
	return m.GetValue(), err
}

// serveGRPC starts a server that has handle for every method.
func serveGRPC(t *testing.T, handle func(grpc.ServerStream) error) net.Addr {
	return startGRPC(t, grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, s grpc.ServerStream) error { return handle(s) })))
}

func startGRPC(t *testing.T, server *grpc.Server) net.Addr {
	l := listen(t)
	go server.Serve(l) //nolint:errcheck // it ends with Stop
	t.Cleanup(server.Stop)
	return l.Addr()
}

// replying answers each message as it comes, with prefix before it.
func replying(prefix string) func(grpc.ServerStream) error {
	return func(s grpc.ServerStream) error {
		for {
			text, err := receiveText(s)
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err == nil {
				err = sendText(s, prefix+text)
			}
			if err != nil {
				return err
			}
		}
	}
}

func incoming(s grpc.ServerStream) metadata.MD {
	md, _ := metadata.FromIncomingContext(s.Context())
	return md
}

// A client calls a gateway. It never retries by itself.
type client struct {
	*testing.T
	conn *grpc.ClientConn
	ctx  context.Context
}

// rpcRule returns a GRPCRoute rule with the given fields that leads to the Service rpc.
func rpcRule(fields string) string { return "{backendRefs: [{name: rpc, port: 80}], " + fields + "}" }

// startRPC runs a gateway with one GRPCRoute, and connects to it.
func startRPC(t *testing.T, services string, rules ...string) client {
	return start(t, edge("HTTP", 80)+routeOf("GRPCRoute", rules...)+services).connect(80, insecure.NewCredentials())
}

func (r *rig) connect(port int, creds credentials.TransportCredentials) client {
	conn, err := grpc.NewClient("passthrough:///"+r.address(port), grpc.WithTransportCredentials(creds), grpc.WithDisableRetry(), grpc.WithNoProxy())
	must(r.T, err)
	// Not a deadline, which would reach the gateway as a grpc-timeout.
	ctx, cancel := context.WithCancel(r.Context())
	timer := time.AfterFunc(patience, cancel)
	r.Cleanup(func() { timer.Stop(); conn.Close() })
	return client{r.T, conn, ctx}
}

func (c client) with(pairs ...string) client {
	c.ctx = metadata.AppendToOutgoingContext(c.ctx, pairs...)
	return c
}

func (c client) call(method, text string, options ...grpc.CallOption) (string, error) {
	var reply wrapperspb.StringValue
	err := c.conn.Invoke(c.ctx, method, wrapperspb.String(text), &reply, options...)
	return reply.GetValue(), err
}

func (c client) wantReply(method, text, want string, options ...grpc.CallOption) {
	c.Helper()
	if got, err := c.call(method, text, options...); got != want || err != nil {
		c.Errorf("%s gives %.80q, %v; want %.80q", method, got, err, want)
	}
}

func (c client) wantCode(method string, want codes.Code) {
	c.Helper()
	if _, err := c.call(method, "hi"); status.Code(err) != want {
		c.Errorf("%s gives %v, want %v", method, err, want)
	}
}

func (c client) stream(method string) grpc.ClientStream {
	c.Helper()
	s, err := c.conn.NewStream(c.ctx, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, method)
	must(c.T, err)
	return s
}

// converse sends text, and waits for want while the stream stays open.
func (c client) converse(s grpc.ClientStream, text, want string) {
	c.Helper()
	must(c.T, sendText(s, text))
	if got, err := receiveText(s); got != want || err != nil {
		c.Fatalf("%.80q gives %.80q, %v; want %.80q", text, got, err, want)
	}
}
