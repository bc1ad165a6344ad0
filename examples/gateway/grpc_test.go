package main

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

const method = "/shop.Cart/Get"

func TestGRPCRouting(t *testing.T) {
	c := startRPC(t, service("rpc", serveGRPC(t, replying("main:")))+service("beta", serveGRPC(t, replying("beta:")))+service("empty"),
		rpcRule("matches: [{method: {service: shop.Cart}}]"),
		"{matches: [{method: {service: shop.Cart}, headers: [{name: x-beta, value: '1'}]}], backendRefs: [{name: beta, port: 80}]}",
		"{matches: [{method: {service: shop.Cart, method: Missing}}], backendRefs: [{name: missing, port: 80}]}",
		"{matches: [{method: {service: shop.Cart, method: Empty}}], backendRefs: [{name: empty, port: 80}]}",
	)
	c.wantReply(method, "hi", "main:hi")
	c.with("x-beta", "1").wantReply(method, "hi", "beta:hi")
	c.wantCode("/shop.Other/Get", codes.Unimplemented)
	c.wantCode("/shop.Cart/Missing", codes.Unavailable)
	c.wantCode("/shop.Cart/Empty", codes.Unavailable)
}

func TestGRPCOverTLS(t *testing.T) {
	donor := httptest.NewTLSServer(nil) // for its certificate, which names example.com
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	must(t, err)
	secret := fmt.Sprintf("\n---\n{apiVersion: v1, kind: Secret, type: kubernetes.io/tls, metadata: {name: cert}, stringData: {tls.crt: %q, tls.key: %q}}",
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	r := start(t, edge("HTTPS, tls: {certificateRefs: [{name: cert}]}", 443)+secret+
		routeOf("GRPCRoute", rpcRule(""))+service("rpc", serveGRPC(t, replying("re:"))))

	roots := x509.NewCertPool()
	roots.AddCert(donor.Certificate())
	c := r.connect(443, credentials.NewClientTLSFromCert(roots, "example.com"))
	c.wantReply(method, "unary", "re:unary")
	c.converse(c.stream(method), "stream", "re:stream")
}

func TestGRPCMetadataAndStatus(t *testing.T) {
	failure, err := status.New(codes.NotFound, "no cart: 100% gone é").WithDetails(wrapperspb.String("detail"))
	must(t, err)
	backend := serveGRPC(t, func(s grpc.ServerStream) error {
		text, err := receiveText(s)
		s.SetTrailer(metadata.Pairs("x-tail", "a", "x-tail", "b", "x-raw-bin", incoming(s).Get("x-raw-bin")[0]))
		if err == nil && text != "fail at once" {
			err = errors.Join(s.SendHeader(metadata.Pairs("x-head", "1")), sendText(s, text))
		}
		if err == nil && text != "succeed" {
			err = failure.Err()
		}
		return err
	})
	c := startRPC(t, service("rpc", backend), rpcRule("")).with("x-raw-bin", "\x00\xff")
	for _, tt := range []struct {
		text string
		head []string
		want *status.Status
	}{
		{"succeed", []string{"1"}, nil},
		{"fail after a message", []string{"1"}, failure},
		{"fail at once", nil, failure},
	} {
		var header, trailer metadata.MD
		_, err := c.call(method, tt.text, grpc.Header(&header), grpc.Trailer(&trailer))
		if !proto.Equal(status.Convert(err).Proto(), tt.want.Proto()) {
			t.Errorf("%s: status %v, want %v", tt.text, err, tt.want)
		}
		if !slices.Equal(header["x-head"], tt.head) || !slices.Equal(trailer["x-tail"], []string{"a", "b"}) || !slices.Equal(trailer["x-raw-bin"], []string{"\x00\xff"}) {
			t.Errorf("%s: header %q, trailer %q", tt.text, header, trailer)
		}
	}
}

// Each message must get through before the next is sent, whatever else keeps a copy.
func TestGRPCStreamsAreNotHeldBack(t *testing.T) {
	for name, fields := range map[string]string{
		"plain":    "",
		"retried":  "retry: {reasons: [UNAVAILABLE]}",
		"mirrored": "filters: [{type: RequestMirror, requestMirror: {backendRef: {name: rpc, port: 80}}}]",
	} {
		t.Run(name, func(t *testing.T) {
			c := startRPC(t, service("rpc", serveGRPC(t, replying("re:"))), rpcRule(fields))
			s := c.stream(method)
			for _, text := range []string{"one", strings.Repeat("x", 2<<20), "three"} {
				c.converse(s, text, "re:"+text)
			}
			must(t, s.CloseSend())
			if _, err := receiveText(s); !errors.Is(err, io.EOF) {
				t.Errorf("the stream ends with %v", err)
			}
		})
	}
}

func TestGRPCServerSpeaksFirst(t *testing.T) {
	ended := make(chan error, 1)
	backend := serveGRPC(t, func(s grpc.ServerStream) error {
		if err := s.SendHeader(metadata.Pairs("x-head", "1")); err != nil {
			return err
		}
		<-s.Context().Done()
		ended <- s.Context().Err()
		return nil
	})
	c := startRPC(t, service("rpc", backend), rpcRule("retry: {reasons: [UNAVAILABLE]}"))
	var cancel context.CancelFunc
	c.ctx, cancel = context.WithCancel(c.ctx)
	defer cancel()
	if header, err := c.stream(method).Header(); len(header["x-head"]) != 1 {
		t.Fatalf("before any message the header is %q, %v", header, err)
	}
	cancel()
	eventually(t, "the backend to see the cancellation", func() bool { return len(ended) > 0 })
}

func TestGRPCBackendDiesMidStream(t *testing.T) {
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, s grpc.ServerStream) error { return replying("")(s) }))
	c := startRPC(t, service("rpc", startGRPC(t, server)), rpcRule(""))
	s := c.stream(method)
	c.converse(s, "hi", "hi")
	server.Stop()
	if _, err := receiveText(s); status.Code(err) != codes.Unavailable {
		t.Errorf("the stream ends with %v, want Unavailable", err)
	}
}

func TestGRPCFilters(t *testing.T) {
	backend := serveGRPC(t, func(s grpc.ServerStream) error {
		md := incoming(s)
		if err := s.SetHeader(metadata.Pairs("x-secret", "1")); err != nil {
			return err
		}
		return replying(fmt.Sprint(md["x-set"], md["x-add"], md["x-drop"], md["x-backend"]))(s)
	})
	copies := make(chan string, 1)
	shadow := serveGRPC(t, func(s grpc.ServerStream) error {
		text, _ := receiveText(s)
		name, _ := grpc.MethodFromServerStream(s)
		copies <- name + " " + text
		return status.Error(codes.Internal, "ignored")
	})
	c := startRPC(t, service("rpc", backend)+service("shadow", shadow), `{
    filters: [
      {type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x-set, value: new}], add: [{name: x-add, value: two}], remove: [x-drop]}},
      {type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: x-via, value: edge}], remove: [x-secret]}},
      {type: RequestMirror, requestMirror: {backendRef: {name: shadow, port: 80}}}],
    backendRefs: [{name: rpc, port: 80, filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x-backend, value: rpc}]}}]}]}`)

	var header metadata.MD
	c.with("x-set", "old", "x-add", "one", "x-drop", "1").wantReply(method, "!", "[new] [one two] [] [rpc]!", grpc.Header(&header))
	if !slices.Equal(header["x-via"], []string{"edge"}) || header["x-secret"] != nil {
		t.Errorf("the response's header is %q", header)
	}
	eventually(t, "the mirror", func() bool { return len(copies) > 0 })
	if got := <-copies; got != method+" !" {
		t.Errorf("the mirror got %q", got)
	}
}

func TestGRPCSessionByHeader(t *testing.T) {
	c := startRPC(t, service("rpc", serveGRPC(t, replying("one")), serveGRPC(t, replying("two"))),
		rpcRule("sessionPersistence: {type: Header, sessionName: x-session}"))
	var header metadata.MD
	first, err := c.call(method, "", grpc.Header(&header))
	if err != nil || len(header["x-session"]) != 1 {
		t.Fatalf("header %q, %v", header, err)
	}
	for range 20 {
		c.with("x-session", header["x-session"][0]).wantReply(method, "", first)
	}
}
