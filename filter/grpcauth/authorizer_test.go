package grpcauth_test

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	authv3 "github.com/envoyproxy/go-control-plane/envoy/service/auth/v3"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/filter/grpcauth"
	"github.com/routekit/routekit/match"
)

type checkFunc func(context.Context, *authv3.CheckRequest) (*authv3.CheckResponse, error)

func (f checkFunc) Check(ctx context.Context, r *authv3.CheckRequest) (*authv3.CheckResponse, error) {
	return f(ctx, r)
}

func parse[M proto.Message](t *testing.T, m M, text string) M {
	t.Helper()
	if err := prototext.Unmarshal([]byte(text), m); err != nil {
		t.Fatal(err)
	}
	return m
}

func replying(t *testing.T, text string) checkFunc {
	reply := parse(t, new(authv3.CheckResponse), text)
	return func(context.Context, *authv3.CheckRequest) (*authv3.CheckResponse, error) { return reply, nil }
}

// A fixed authorizer sends every question to one server.
type fixed struct {
	*grpcauth.Authorizer
	address string
	tls     *tls.Config
}

func (f fixed) Authorize(ctx context.Context, req *filter.AuthRequest) (filter.Verdict, error) {
	req.Address, req.TLS = f.address, f.tls
	return f.Authorizer.Authorize(ctx, req)
}

func serve(t *testing.T, check checkFunc) fixed {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer()
	authv3.RegisterAuthorizationServer(server, check)
	go server.Serve(l) //nolint:errcheck // it ends with Stop
	a := &grpcauth.Authorizer{Timeout: time.Minute}
	t.Cleanup(func() { a.Close(); server.Stop() })
	return fixed{Authorizer: a, address: l.Addr().String()}
}

func ask(t *testing.T, a filter.Authorizer, auth filter.ExternalAuth, r *http.Request) *filter.Exchange {
	auth.Protocol = filter.AuthGRPC
	x := &filter.Exchange{Request: match.FromHTTP(r), Peek: filter.PeekBody(r), Authorizer: a}
	x.Run(t.Context(), &auth)
	return x
}

// answer returns the answer to a plain request, or nil if that is allowed.
func answer(t *testing.T, a filter.Authorizer) *filter.Answer {
	return ask(t, a, filter.ExternalAuth{}, httptest.NewRequest(http.MethodGet, "/", nil)).Answer
}

func TestCheckRequest(t *testing.T) {
	for _, tt := range []struct {
		name string
		auth filter.ExternalAuth
		body string
		want string
	}{
		{"all headers by default", filter.ExternalAuth{}, "hi", `size: -1
			headers {key: "cookie" value: "a=1; b=2"} headers {key: "x-a" value: "1,2"} headers {key: "x-odd" value: "a!"}`},
		{"listed headers only", filter.ExternalAuth{GRPC: &filter.GRPCAuth{AllowedHeaders: []string{"X-a"}}, ForwardBody: &filter.ForwardBody{MaxSize: 2}}, "hi",
			`headers {key: "x-a" value: "1,2"} size: 2 body: "hi" raw_body: "hi"`},
		{"a binary body", filter.ExternalAuth{GRPC: &filter.GRPCAuth{AllowedHeaders: []string{"none"}}, ForwardBody: &filter.ForwardBody{MaxSize: 2}}, "\xff",
			`size: 1 raw_body: "\xff"`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			seen := make(chan *authv3.CheckRequest, 1)
			allow := replying(t, "status {}")
			a := serve(t, func(ctx context.Context, r *authv3.CheckRequest) (*authv3.CheckResponse, error) {
				seen <- r
				return allow(ctx, r)
			})
			r := httptest.NewRequest(http.MethodPost, "https://shop.example/a%2Fb?x=%7e", strings.NewReader(tt.body))
			r.RemoteAddr = "[::ffff:192.0.2.7]:4711"
			r.Header = http.Header{"Cookie": {"a=1", "b=2"}, "X-A": {"1", "2"}, "X-Odd": {"a\xff"}}
			if x := ask(t, a, tt.auth, r); x.Answer != nil {
				t.Fatalf("answer %+v", x.Answer)
			}
			want := parse(t, new(authv3.CheckRequest), `attributes {
				source {address {socket_address {address: "192.0.2.7" port_value: 4711}}}
				tls_session {sni: "shop.example"}
				request {http {scheme: "https" method: "POST" host: "shop.example" path: "/a%2Fb?x=%7e"
					headers {key: ":scheme" value: "https"} headers {key: ":method" value: "POST"}
					headers {key: ":authority" value: "shop.example"} headers {key: ":path" value: "/a%2Fb?x=%7e"} `+tt.want+`}}}`)
			ignoreTime := protocmp.IgnoreFields(new(authv3.AttributeContext_Request), "time")
			if diff := cmp.Diff(want, <-seen, protocmp.Transform(), ignoreTime); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestConsent(t *testing.T) {
	a := serve(t, replying(t, `status {} ok_response {
		headers {header {key: "x-user" value: "ada"}}
		headers {header {key: "x-tag" raw_value: "two"} append {value: true}}
		headers {header {key: "host" value: "evil.example"}}
		headers {header {key: ":path" value: "/admin"}}
		headers_to_remove: ["authorization", "host"]
		response_headers_to_add {header {key: "set-cookie" value: "b=2"}}
		response_headers_to_add {header {key: "x-a" value: "new"} append_action: OVERWRITE_IF_EXISTS_OR_ADD}
		response_headers_to_add {header {key: "x-b" value: "new"} append {value: false}}
		response_headers_to_add {header {key: "content-length" value: "0"}}
		query_parameters_to_set {key: "user" value: "a d"}
		query_parameters_to_set {key: "new" value: "1"}
		query_parameters_to_remove: "token"}`))
	r := httptest.NewRequest(http.MethodGet, "http://shop.example/?user=root&z=%7e&token=1", nil)
	r.Header = http.Header{"X-User": {"root"}, "X-Tag": {"one"}, "Authorization": {"secret"}}
	x := ask(t, a, filter.ExternalAuth{}, r)
	if got := x.Request.Host + x.Request.Path + "?" + x.Request.Query; x.Answer != nil || got != "shop.example/?z=%7e&user=a+d&new=1" {
		t.Fatalf("answer %+v, request %s", x.Answer, got)
	}
	x.RequestEdits().Apply(r.Header)
	if diff := cmp.Diff(http.Header{"X-User": {"ada"}, "X-Tag": {"one", "two"}}, r.Header); diff != "" {
		t.Errorf("request:\n%s", diff)
	}
	response := http.Header{"Set-Cookie": {"a=1"}, "X-A": {"old"}, "X-B": {"old"}}
	x.ResponseEdits().Apply(response)
	if diff := cmp.Diff(http.Header{"Set-Cookie": {"a=1", "b=2"}, "X-A": {"new"}, "X-B": {"new"}}, response); diff != "" {
		t.Errorf("response:\n%s", diff)
	}
}

func TestDenial(t *testing.T) {
	for reply, want := range map[string]*filter.Answer{
		`status {code: 7}`:                {Status: 403},
		`status {code: 7} ok_response {}`: {Status: 403},
		`status {} denied_response {}`:    {Status: 403},
		`status {code: 16} denied_response {status {code: Unauthorized} body: "who?"
			headers {header {key: "set-cookie" value: "a=1"}} headers {header {key: "set-cookie" value: "b=2"}}}`: {
			Status: 401, Body: "who?", Header: http.Header{"Set-Cookie": {"a=1", "b=2"}},
		},
	} {
		if diff := cmp.Diff(want, answer(t, serve(t, replying(t, reply))), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s:\n%s", reply, diff)
		}
	}
}

func TestOutage(t *testing.T) {
	slow := serve(t, func(ctx context.Context, _ *authv3.CheckRequest) (*authv3.CheckResponse, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	})
	slow.Timeout = 10 * time.Millisecond
	closed := serve(t, replying(t, "status {}"))
	closed.Close()
	for name, a := range map[string]filter.Authorizer{
		"no address":     new(grpcauth.Authorizer),
		"timeout":        slow,
		"closed":         closed,
		"empty reply":    serve(t, replying(t, "")),
		"error response": serve(t, replying(t, "status {code: 13} error_response {}")),
		"line break":     serve(t, replying(t, `status {} ok_response {headers {header {key: "a" value: "1\r\nb: 2"}}}`)),
		"failed call": serve(t, func(context.Context, *authv3.CheckRequest) (*authv3.CheckResponse, error) {
			return nil, status.Error(codes.Internal, "broken")
		}),
	} {
		if got := answer(t, a); got == nil || got.Status != 503 || got.Err == nil {
			t.Errorf("%s: answer %+v, want 503 with a cause", name, got)
		}
	}
}

func TestCallsShareAConnection(t *testing.T) {
	a := serve(t, func(ctx context.Context, _ *authv3.CheckRequest) (*authv3.CheckResponse, error) {
		from, _ := peer.FromContext(ctx)
		header := &corev3.HeaderValueOption{Header: &corev3.HeaderValue{Key: "from", Value: from.Addr.String()}}
		return &authv3.CheckResponse{
			Status:       status.New(codes.PermissionDenied, "").Proto(),
			HttpResponse: &authv3.CheckResponse_DeniedResponse{DeniedResponse: &authv3.DeniedHttpResponse{Headers: []*corev3.HeaderValueOption{header}}},
		}, nil
	})
	if first, second := answer(t, a).Header.Get("From"), answer(t, a).Header.Get("From"); first == "" || first != second {
		t.Errorf("calls came from %q and %q", first, second)
	}
}

func TestTLS(t *testing.T) {
	rpc := grpc.NewServer()
	authv3.RegisterAuthorizationServer(rpc, replying(t, "status {}"))
	server := httptest.NewUnstartedServer(rpc)
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	a := fixed{Authorizer: &grpcauth.Authorizer{Timeout: time.Minute}, address: server.Listener.Addr().String()}
	defer a.Close()

	roots := server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
	a.tls = &tls.Config{RootCAs: roots, ServerName: "example.com", NextProtos: []string{"http/1.1"}}
	if got := answer(t, a); got != nil {
		t.Errorf("with the right name: %+v", got)
	}
	// The verified connection above must not serve another configuration.
	a.tls = &tls.Config{RootCAs: roots, ServerName: "other.test"}
	if got := answer(t, a); got == nil || got.Status != 503 {
		t.Errorf("with the wrong name: %+v", got)
	}
}
