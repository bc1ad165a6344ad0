package grpcauth_test

import (
	"context"
	"fmt"
	"log"
	"net"

	authv3 "github.com/envoyproxy/go-control-plane/envoy/service/auth/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/filter/grpcauth"
	"github.com/routekit/routekit/match"
)

// readOnly is an auth server that allows only GET.
type readOnly struct{}

func (readOnly) Check(_ context.Context, r *authv3.CheckRequest) (*authv3.CheckResponse, error) {
	code := codes.PermissionDenied
	if r.GetAttributes().GetRequest().GetHttp().GetMethod() == "GET" {
		code = codes.OK
	}
	return &authv3.CheckResponse{Status: status.New(code, "").Proto()}, nil
}

func ExampleAuthorizer() {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	server := grpc.NewServer()
	authv3.RegisterAuthorizationServer(server, readOnly{})
	go server.Serve(l) //nolint:errcheck // it ends with Stop
	defer server.Stop()

	var authorizer grpcauth.Authorizer
	defer authorizer.Close()
	for _, method := range []string{"GET", "DELETE"} {
		verdict, err := authorizer.Authorize(context.Background(), &filter.AuthRequest{
			Protocol: filter.AuthGRPC,
			Address:  l.Addr().String(),
			Request:  match.Request{Method: method, Host: "shop.example", Path: "/orders/7"},
		})
		fmt.Println(method, verdict.Allow, err)
	}
	// Output:
	// GET true <nil>
	// DELETE false <nil>
}
