package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	authv3 "github.com/envoyproxy/go-control-plane/envoy/service/auth/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
)

// A tokenChecker is an ext_authz server that knows one token.
type tokenChecker struct{}

func (tokenChecker) Check(_ context.Context, r *authv3.CheckRequest) (*authv3.CheckResponse, error) {
	switch r.GetAttributes().GetRequest().GetHttp().GetHeaders()["authorization"] {
	case "ada's token":
		user := &corev3.HeaderValueOption{Header: &corev3.HeaderValue{Key: "x-user", Value: "ada"}}
		return &authv3.CheckResponse{
			Status:       status.New(codes.OK, "").Proto(),
			HttpResponse: &authv3.CheckResponse_OkResponse{OkResponse: &authv3.OkHttpResponse{Headers: []*corev3.HeaderValueOption{user}}},
		}, nil
	case "crash":
		return nil, status.Error(codes.Internal, "out of order")
	}
	denial := &authv3.DeniedHttpResponse{Status: &typev3.HttpStatus{Code: typev3.StatusCode_Unauthorized}, Body: "who are you?"}
	return &authv3.CheckResponse{
		Status:       status.New(codes.Unauthenticated, "").Proto(),
		HttpResponse: &authv3.CheckResponse_DeniedResponse{DeniedResponse: denial},
	}, nil
}

// ExternalAuth is a filter of HTTPRoutes only, but those carry gRPC too.
func TestExternalAuthOverGRPC(t *testing.T) {
	auth := grpc.NewServer()
	authv3.RegisterAuthorizationServer(auth, tokenChecker{})
	web := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, r.Header["X-User"], " ", string(body))
	})
	rpc := serveGRPC(t, func(s grpc.ServerStream) error { return replying(fmt.Sprint(incoming(s)["x-user"]))(s) })
	guard := func(backend, more string) string {
		return "filters: [{type: ExternalAuth, externalAuth: {protocol: GRPC, grpc: {}, backendRef: {name: " + backend + ", port: 80}, " + more + "}}]"
	}
	r := start(t, edge("HTTP", 80)+service("auth", startGRPC(t, auth))+service("down")+service("web", web)+service("rpc", rpc)+routeOf("HTTPRoute",
		"{backendRefs: [{name: web, port: 80}], "+guard("auth", "forwardBody: {maxSize: 5}")+"}",
		"{matches: [{path: {value: /down}}], backendRefs: [{name: web, port: 80}], "+guard("down", "")+"}",
		rpcRule("matches: [{path: {value: /shop.Cart}}], "+guard("auth", "")),
	))

	for _, tt := range []struct{ path, token, body, want string }{
		{"/", "ada's token", "hello", "200 [ada] hello"},
		{"/", "ada's token", "hello!", "413"},
		{"/", "", "", "401 who are you?"},
		{"/", "crash", "", "503"},
		{"/down", "ada's token", "", "503"},
	} {
		req, _ := http.NewRequest(http.MethodPost, "http://"+r.address(80)+tt.path, strings.NewReader(tt.body))
		req.Header = http.Header{"Authorization": {tt.token}, "X-User": {"root"}}
		if got, _ := fetch(req); !strings.HasPrefix(got, tt.want) {
			t.Errorf("%s with %q and %q gives %q, want %q", tt.path, tt.token, tt.body, got, tt.want)
		}
	}

	c := r.connect(80, insecure.NewCredentials()).with("x-user", "root")
	c.with("authorization", "ada's token").wantReply(method, "", "[ada]")
	c.with("authorization", "crash").wantCode(method, codes.Unavailable)
	c.wantCode(method, codes.Unauthenticated)
}
