package filter_test

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
)

type authorizerFunc func(context.Context, *filter.AuthRequest) (filter.Verdict, error)

func (f authorizerFunc) Authorize(ctx context.Context, req *filter.AuthRequest) (filter.Verdict, error) {
	return f(ctx, req)
}

// at returns an authorizer that sends every question to server.
func at(server *httptest.Server, config *tls.Config, timeout time.Duration) filter.Authorizer {
	return authorizerFunc(func(ctx context.Context, req *filter.AuthRequest) (filter.Verdict, error) {
		req.Address, req.TLS = server.Listener.Addr().String(), config
		return filter.HTTPAuthorizer{Timeout: timeout}.Authorize(ctx, req)
	})
}

func serve(t *testing.T, h http.HandlerFunc) filter.Authorizer {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return at(server, nil, time.Minute)
}

func ask(t *testing.T, a filter.Authorizer, auth filter.ExternalAuth, r *http.Request) *filter.Exchange {
	if auth.Protocol == "" {
		auth.Protocol = filter.AuthHTTP
	}
	x := &filter.Exchange{Request: match.FromHTTP(r), Peek: filter.PeekBody(r), Authorizer: a}
	x.Run(t.Context(), &auth)
	return x
}

func wantStatus(t *testing.T, x *filter.Exchange, want int) {
	t.Helper()
	if x.Answer == nil && want != 0 || x.Answer != nil && x.Answer.Status != want {
		t.Fatalf("answer is %+v, want status %d", x.Answer, want)
	}
}

func TestAuthServerSeesOnlyWhatIsAllowed(t *testing.T) {
	for _, method := range []string{"GET", "POST", "DELETE"} {
		seen := make(chan *http.Request, 1)
		a := serve(t, func(_ http.ResponseWriter, r *http.Request) { seen <- r })
		r := httptest.NewRequest(method, "http://shop.example/a%2Fb?x=%7e;y", strings.NewReader("body"))
		r.Header = http.Header{"Authorization": {"Bearer 1"}, "Cookie": {"a=1"}, "X-Tenant": {"a", "b"}, "Content-Length": {"4"}, "Upgrade": {"websocket"}}
		settings := &filter.HTTPAuth{Path: "/check/", AllowedHeaders: []string{"x-tenant", "content-length", "upgrade"}}
		wantStatus(t, ask(t, a, filter.ExternalAuth{HTTP: settings}, r), 0)

		got := <-seen
		if line := got.Method + " " + got.Host + got.RequestURI; line != method+" shop.example/check/a%2Fb?x=%7e;y" {
			t.Errorf("the auth server got %s", line)
		}
		want := http.Header{"Authorization": {"Bearer 1"}, "X-Tenant": {"a", "b"}, "Content-Length": {"0"}, "Connection": {"close"}}
		if diff := cmp.Diff(want, got.Header); diff != "" {
			t.Errorf("%s:\n%s", method, diff)
		}
	}
}

func TestAuthConsentEditsTheRequest(t *testing.T) {
	a := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		h := w.Header()
		h["X-User"], h["X-Group"], h["X-Extra"] = []string{"ada"}, []string{"a", "b"}, []string{"1"}
		h["Host"], h["Date"], h["Keep-Alive"] = []string{"evil.example"}, nil, []string{"timeout=1"}
		fmt.Fprint(w, "welcome")
	})
	for _, tt := range []struct {
		name    string
		allowed []string
		want    http.Header
	}{
		{
			"named headers replace the client's, even if the server sets none",
			[]string{"x-user", "x-group", "x-role"},
			http.Header{"X-User": {"ada"}, "X-Group": {"a", "b"}, "Content-Type": {"application/json"}},
		},
		{
			"no names mean that nothing is copied",
			nil,
			http.Header{"X-User": {"root"}, "X-Role": {"admin"}, "X_role": {"admin"}, "Content-Type": {"application/json"}},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			r := httptest.NewRequest(http.MethodGet, "/", nil)
			r.Header = http.Header{"X-User": {"root"}, "X-Role": {"admin"}, "X_role": {"admin"}, "Content-Type": {"application/json"}}
			x := ask(t, a, filter.ExternalAuth{HTTP: &filter.HTTPAuth{AllowedResponseHeaders: tt.allowed}}, r)
			wantStatus(t, x, 0)
			if diff := cmp.Diff(tt.want, edited(r.Header, x.RequestEdits())); diff != "" || x.Request.Host != r.Host {
				t.Errorf("host %s, headers:\n%s", x.Request.Host, diff)
			}
		})
	}
}

func TestAuthMayNotCopyControlHeaders(t *testing.T) {
	for name := range strings.FieldsSeq(`Content-Length Transfer-Encoding TE Connection Keep-Alive Upgrade Proxy-Connection
		Trailer HTTP2-Settings Expect Host Authority :authority Proxy-Authenticate Proxy-Authorization`) {
		for _, spelling := range []string{name, strings.ToLower(name), strings.ToUpper(name)} {
			a := filter.ExternalAuth{Protocol: filter.AuthHTTP, HTTP: &filter.HTTPAuth{AllowedResponseHeaders: []string{"X-User", spelling}}}
			if err := a.Validate(); err == nil || !strings.Contains(err.Error(), fmt.Sprintf("%q controls the connection", spelling)) {
				t.Errorf("%s: %v, want it refused by name", spelling, err)
			}
		}
	}
}

func TestAuthDoesNotCopyWhatConnectionNames(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		h := w.Header()
		h["Connection"], h["X-User"], h["X-Group"] = []string{"keep-alive, x-user"}, []string{"ada"}, []string{"a"}
	}))
	defer server.Close()
	for name, a := range map[string]filter.Authorizer{
		"over HTTP": authorizerFunc(func(ctx context.Context, req *filter.AuthRequest) (filter.Verdict, error) {
			req.Address = server.Listener.Addr().String()
			return filter.HTTPAuthorizer{Transport: server.Client().Transport}.Authorize(ctx, req)
		}),
		"from the caller's Authorizer": authorizerFunc(func(context.Context, *filter.AuthRequest) (filter.Verdict, error) {
			set := func(name, value string) filter.Edit { return filter.Edit{Op: filter.Set, Name: name, Value: value} }
			return filter.Verdict{Allow: true, RequestEdits: filter.Edits{set("X-User", "ada"), set("X-Group", "a"), set("connection", "close, x-user")}}, nil
		}),
	} {
		r := httptest.NewRequest(http.MethodGet, "/", nil)
		r.Header.Set("X-User", "root")
		x := ask(t, a, filter.ExternalAuth{HTTP: &filter.HTTPAuth{AllowedResponseHeaders: []string{"X-User", "X-Group"}}}, r)
		wantStatus(t, x, 0)
		if diff := cmp.Diff(http.Header{"X-Group": {"a"}}, edited(r.Header, x.RequestEdits())); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestAuthDenialIsRelayed(t *testing.T) {
	for _, status := range []int{201, 302, 401, 500} {
		a := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			h := w.Header()
			h["Location"], h["Set-Cookie"], h["Content-Type"], h["Date"] = []string{"/login"}, []string{"a=1", "b=2"}, nil, nil
			w.WriteHeader(status)
			fmt.Fprint(w, "no")
		})
		x := ask(t, a, filter.ExternalAuth{}, httptest.NewRequest(http.MethodGet, "/", nil))
		want := &filter.Answer{Status: status, Header: http.Header{"Location": {"/login"}, "Set-Cookie": {"a=1", "b=2"}}, Body: "no"}
		if diff := cmp.Diff(want, x.Answer); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAuthOutageFailsClosed(t *testing.T) {
	hanging := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer hanging.Close()
	verdict := func(v filter.Verdict) filter.Authorizer {
		return authorizerFunc(func(context.Context, *filter.AuthRequest) (filter.Verdict, error) { return v, nil })
	}
	for name, a := range map[string]filter.Authorizer{
		"no address": filter.HTTPAuthorizer{},
		"timeout":    at(hanging, nil, 10*time.Millisecond),
		"reset":      serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }),
		"cut off":    serve(t, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9") }),
		"huge denial": serve(t, func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, strings.Repeat("x", 2<<20), http.StatusForbidden)
		}),
		"line break in a consent": verdict(filter.Verdict{Allow: true, RequestEdits: filter.Edits{{Op: filter.Set, Name: "A", Value: "1\r\nB: 2"}}}),
		"line break in a denial":  verdict(filter.Verdict{Denial: filter.Answer{Header: http.Header{"A": {"1\r\nB: 2"}}}}),
		"denial with status 100":  verdict(filter.Verdict{Denial: filter.Answer{Status: 100}}),
	} {
		t.Run(name, func(t *testing.T) {
			auth := filter.ExternalAuth{HTTP: &filter.HTTPAuth{AllowedResponseHeaders: []string{"A"}}}
			x := ask(t, a, auth, httptest.NewRequest(http.MethodGet, "/", nil))
			wantStatus(t, x, 503)
			if x.Answer.Err == nil || x.Answer.Body != "" {
				t.Errorf("answer is %+v, want a cause and no body", x.Answer)
			}
		})
	}
	wantStatus(t, ask(t, verdict(filter.Verdict{}), filter.ExternalAuth{}, httptest.NewRequest(http.MethodGet, "/", nil)), 403)

	consenting := serve(t, func(http.ResponseWriter, *http.Request) {})
	wantStatus(t, ask(t, consenting, filter.ExternalAuth{Protocol: filter.AuthGRPC}, httptest.NewRequest(http.MethodGet, "/", nil)), 503)
}

func TestAuthOverTLS(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	trusting := server.Client().Transport.(*http.Transport).TLSClientConfig
	r := httptest.NewRequest(http.MethodGet, "/", nil)
	wantStatus(t, ask(t, at(server, trusting, time.Minute), filter.ExternalAuth{}, r), 0)
	wantStatus(t, ask(t, at(server, &tls.Config{}, time.Minute), filter.ExternalAuth{}, r), 503)
}

func TestAuthBody(t *testing.T) {
	echo := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("X-Seen", r.Header.Get("Content-Length")+":"+string(body))
	})
	for _, tt := range []struct {
		maxSize, status int
		seen            string
	}{{0, 0, "0:"}, {4, 413, ""}, {5, 0, "5:hello"}, {6, 0, "5:hello"}, {1<<31 - 1, 0, "5:hello"}} {
		r := httptest.NewRequest(http.MethodPost, "/", iotest.OneByteReader(strings.NewReader("hello")))
		settings := &filter.HTTPAuth{AllowedResponseHeaders: []string{"X-Seen"}}
		x := ask(t, echo, filter.ExternalAuth{HTTP: settings, ForwardBody: &filter.ForwardBody{MaxSize: tt.maxSize}}, r)
		wantStatus(t, x, tt.status)
		if seen := edited(nil, x.RequestEdits()).Get("X-Seen"); seen != tt.seen {
			t.Errorf("maxSize %d: the auth server saw %q, want %q", tt.maxSize, seen, tt.seen)
		}
		if left, err := io.ReadAll(r.Body); string(left) != "hello" || err != nil {
			t.Errorf("maxSize %d: the backend gets %q, %v", tt.maxSize, left, err)
		}
	}

	// This body fails once, and then claims to have ended.
	r := httptest.NewRequest(http.MethodPost, "/", iotest.TimeoutReader(strings.NewReader("hel")))
	wantStatus(t, ask(t, echo, filter.ExternalAuth{ForwardBody: &filter.ForwardBody{MaxSize: 9}}, r), 400)
	if _, err := io.ReadAll(r.Body); !errors.Is(err, iotest.ErrTimeout) {
		t.Errorf("reading a broken body again gives %v", err)
	}
}
