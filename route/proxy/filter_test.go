package proxy_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/proxy"
)

func TestFilters(t *testing.T) {
	const cors = "{type: CORS, cors: {allowOrigins: ['https://app.test'], allowMethods: [PUT]}}"
	const edited = "{type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: X-Edited, value: sure}]}}"
	tests := []struct {
		name, filters string
		answers       bool // so the rule has no backend
		request       string
		headers       []string
		want          string
		wantHeaders   []string
	}{
		{
			name:    "request headers",
			filters: "{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: X-Set, value: ours}, {name: X-Forwarded-Proto, value: https}], add: [{name: X-Add, value: b}], remove: [X-Gone]}}",
			request: "GET /p", headers: []string{"X-Set: theirs", "X-Add: a", "X-Gone: 1", "Connection: X-Set"},
			want: "200 GET shop.test /p", wantHeaders: []string{"Got-X-Set: ours", "Got-X-Add: a,b", "Got-X-Gone: ", "Got-X-Forwarded-Proto: https"},
		},
		{
			name:    "response headers",
			filters: "{type: ResponseHeaderModifier, responseHeaderModifier: {add: [{name: Got-X-A, value: b}], remove: [got-proto, content-type]}}",
			request: "GET /p", headers: []string{"X-A: a"},
			want: "200 GET shop.test /p", wantHeaders: []string{"Got-X-A: a,b", "Got-Proto: ", "Content-Type: "},
		},
		{
			name:    "a second User-Agent",
			filters: "{type: RequestHeaderModifier, requestHeaderModifier: {add: [{name: User-Agent, value: gateway}]}}",
			request: "GET /p", headers: []string{"User-Agent: browser"},
			want: "200 GET shop.test /p", wantHeaders: []string{"Got-User-Agent: browser,gateway"},
		},
		{
			name:    "headers that the server writes",
			filters: "{type: ResponseHeaderModifier, responseHeaderModifier: {add: [{name: Content-Length, value: '1'}], set: [{name: Transfer-Encoding, value: gzip}], remove: [Date]}}",
			request: "GET /p",
			want:    "200 GET shop.test /p", wantHeaders: []string{"Content-Length: 16", "Date: "},
		},
		{
			name:    "custom",
			filters: "{type: ExtensionRef, extensionRef: {group: example.com, kind: Stamp, name: seen}}",
			request: "GET /p", headers: []string{"X-Stamp: forged"},
			want: "200 GET shop.test /p", wantHeaders: []string{"Got-X-Stamp: seen"},
		},
		{
			name:    "rewrite",
			filters: "{type: URLRewrite, urlRewrite: {hostname: inner.test, path: {type: ReplacePrefixMatch, replacePrefixMatch: /v2}}}",
			request: "GET /p/a%2Fb?x=%zz",
			want:    "200 GET inner.test /v2/a%2Fb?x=%zz", wantHeaders: []string{"Got-X-Forwarded-Host: shop.test"},
		},
		{
			name:    "query",
			filters: "{type: QueryParamModifier, queryParamModifier: {add: [{name: via, value: g w}], remove: [debug]}}",
			request: "GET /p?z=1;2&debug=1&a", want: "200 GET shop.test /p?z=1;2&a&via=g+w",
		},
		{
			name: "redirect", answers: true,
			filters: "{type: RequestRedirect, requestRedirect: {scheme: https, statusCode: 308}}, " + edited,
			request: "GET /p?q", want: "308", wantHeaders: []string{"Location: https://shop.test/p?q", "X-Edited: sure"},
		},
		{
			name: "direct response", answers: true,
			filters: "{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: teapot}}, " + edited,
			request: "GET /p", want: "418 <b>tea", wantHeaders: []string{"Content-Type: text/plain", "X-Edited: sure"},
		},
		{
			name: "direct response to HEAD", answers: true,
			filters: "{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: teapot}}",
			request: "HEAD /p", want: "418", wantHeaders: []string{"Content-Length: 6"},
		},
		{
			name: "CORS preflight", filters: cors,
			request: "OPTIONS /p", headers: []string{"Origin: https://app.test", "Access-Control-Request-Method: PUT"},
			want: "204", wantHeaders: []string{"Access-Control-Allow-Origin: https://app.test", "Access-Control-Allow-Methods: PUT"},
		},
		{
			name: "CORS, other origin", filters: cors,
			request: "GET /p", headers: []string{"Origin: https://other.test"},
			want: "200 GET shop.test /p", wantHeaders: []string{"Access-Control-Allow-Origin: ", "Vary: Origin"},
		},
	}
	r := newRig(t, proxy.Config{})
	r.options = []route.Option{route.WithFilter(api.GroupKind{Group: "example.com", Kind: "Stamp"}, func(key api.Key, _ api.Object) (filter.Filter, error) {
		return (&filter.HeaderModifier{Set: []filter.Pair{{Name: "X-Stamp", Value: key.Name}}}).Request(), nil
	})}
	r.backend("web", func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		echo(w, req)
	})
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			backend := to("web")
			if tt.answers {
				backend = ""
			}
			r.loadRules(fmt.Sprintf("{%s, filters: [%s], %s}", at("/p"), tt.filters, backend),
				manifest("DirectResponse", "teapot", "spec: {status: 418, body: <b>tea}"))
			method, path, _ := strings.Cut(tt.request, " ")
			read(r.client.Do(newRequest(method, "http://shop.test"+path, nil, tt.headers...))).want(t, tt.want, tt.wantHeaders...)
		})
	}
}

func authFilter(settings string) string {
	return "filters: [{type: ExternalAuth, externalAuth: {backendRef: {name: auth, port: 80}, " + settings + "}}]"
}

// guard is an auth server that knows the tokens "alice" and "nobody".
func guard(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("X-Saw", fmt.Sprintf("%s %s %s", r.URL, r.Header["X-Forwarded-For"], body))
	switch r.Header.Get("Authorization") {
	case "alice":
		w.Header().Set("X-User", "alice")
	case "nobody":
	case "crash":
		panic(http.ErrAbortHandler)
	default:
		w.Header().Set("Www-Authenticate", "Bearer")
		http.Error(w, "who?", http.StatusUnauthorized)
	}
}

func TestExternalAuth(t *testing.T) {
	var reached atomic.Int64
	r := newRig(t, proxy.Config{})
	r.backend("auth", guard)
	r.backend("web", func(w http.ResponseWriter, req *http.Request) {
		reached.Add(1)
		echo(w, req)
	})
	auth := authFilter("protocol: HTTP, forwardBody: {maxSize: 5}, http: {path: /check, allowedHeaders: [X-Forwarded-For], allowedResponseHeaders: [X-User, X-Saw]}")
	r.loadRules(fmt.Sprintf("{%s, %s}, {%s, %s, %s}", at("/public"), to("web"), at("/private"), auth, to("web")))

	r.post("/private", "hello", "Authorization: alice", "X-User: root", "Connection: X-User", "X-Forwarded-For: 192.0.2.1").
		want(t, "200 POST shop.test /private hello", "Got-X-User: alice", "Got-X-Saw: /check/private [127.0.0.1] hello")
	r.get("/private", "Authorization: nobody", "X-User: root", "X_User: root").
		want(t, "200 GET shop.test /private", "Got-X-User: ", "Got-X_User: ")

	r.post("/private", "hello", "Authorization: alice", "Expect: 100-continue").want(t, "200 POST shop.test /private hello", "Got-Expect: ")

	reached.Store(0)
	r.raw("PUT /private HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: 6\r\n\r\n").want(t, "413")
	r.raw("PUT /private HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n6\r\n123456\r\n0\r\n\r\n").want(t, "413")
	r.get("/private").want(t, "401 who?", "Www-Authenticate: Bearer")
	r.get("/public/../private").want(t, "401 who?")
	r.get("/public/%2e%2e/private").want(t, "401 who?")
	r.get("//private").want(t, "401 who?")
	r.get("/public/..%2Fprivate").want(t, "400")
	r.get("/public/..;/private").want(t, "400")
	r.post("/private", "too long", "Authorization: alice").want(t, "413")
	r.get("/private", "Authorization: crash").want(t, "503")
	r.state.Endpoints.Delete("default", "auth0")
	r.get("/private", "Authorization: alice").want(t, "503")
	if n := reached.Load(); n > 0 {
		t.Errorf("%d requests reached the backend without consent", n)
	}
}

func TestARouteCannotRaiseTheLimitOnAuthBodies(t *testing.T) {
	const limit = 100_000
	r := newRig(t, proxy.Config{MaxAuthBodyBytes: limit})
	r.backend("auth", func(w http.ResponseWriter, req *http.Request) {
		n, _ := io.Copy(io.Discard, req.Body)
		w.Header().Set("X-Saw", fmt.Sprint(n))
	})
	r.backend("web", func(w http.ResponseWriter, req *http.Request) {
		n, _ := io.Copy(io.Discard, req.Body)
		fmt.Fprint(w, req.Header.Get("X-Saw"), " ", n)
	})
	r.loadRules("{" + authFilter("protocol: HTTP, http: {allowedResponseHeaders: [X-Saw]}, forwardBody: {maxSize: 2147483647}") + ", " + to("web") + "}")
	const start = "PUT / HTTP/1.1\r\nHost: a\r\n"
	chunked := func(n int) reply {
		return r.raw(fmt.Sprintf("%sTransfer-Encoding: chunked\r\n\r\n%x\r\n%*s\r\n0\r\n\r\n", start, n, n, ""))
	}
	r.post("/", fmt.Sprintf("%*s", limit, "")).want(t, "200 100000 100000")
	chunked(limit).want(t, "200 100000 100000")
	chunked(limit+1).want(t, "413")
	r.raw(start+"Expect: 100-continue\r\nContent-Length: 100001\r\n\r\n").want(t, "413")
}

func TestStalledBodyDoesNotHoldAuth(t *testing.T) {
	r := newRig(t, proxy.Config{HeaderTimeout: 50 * time.Millisecond})
	r.backend("auth", guard)
	r.backend("web", echo)
	r.loadRules("{" + authFilter("protocol: HTTP, http: {}, forwardBody: {maxSize: 99}") + ", " + to("web") + "}")
	s := httptest.NewServer(r.Handler("default", "edge", 80))
	defer s.Close()
	body, send := io.Pipe()
	defer send.Close()
	go fmt.Fprint(send, "stall")
	read(s.Client().Do(newRequest("PUT", s.URL, body, "Authorization: alice"))).want(t, "400")
}

type authorizerFunc func(*filter.AuthRequest) filter.Verdict

func (f authorizerFunc) Authorize(_ context.Context, req *filter.AuthRequest) (filter.Verdict, error) {
	return f(req), nil
}

func TestGRPCAuthorizer(t *testing.T) {
	address := deadAddress(t)
	located := authorizerFunc(func(req *filter.AuthRequest) filter.Verdict {
		return filter.Verdict{Allow: req.Address == address}
	})
	for want, authorizer := range map[string]filter.Authorizer{"503": nil, "200 in": located} {
		r := newRig(t, proxy.Config{GRPCAuthorizer: authorizer})
		r.service("auth", "", address)
		r.backend("web", say("in"))
		r.loadRules("{" + authFilter("protocol: GRPC, grpc: {}") + ", " + to("web") + "}")
		r.get("/").want(t, want)
	}
}

func TestSessionPersistence(t *testing.T) {
	for _, kind := range []string{"Cookie", "Header"} {
		t.Run(kind, func(t *testing.T) {
			r := newRig(t, proxy.Config{})
			r.backend("web", say("0"), say("1"), say("2"))
			r.backend("next", say("next"))
			token := func(rp reply) string {
				if cookie, _, _ := strings.Cut(rp.header.Get("Set-Cookie"), ";"); cookie != "" {
					return "Cookie: " + cookie
				}
				return "Session: " + rp.header.Get("Session")
			}
			rule := "{sessionPersistence: {sessionName: Session, type: " + kind + "}, backendRefs: [{name: web, port: 80, weight: %d}, {name: next, port: 80, weight: %d}]}"
			r.loadRules(fmt.Sprintf(rule, 1, 0))
			first := r.get("/")

			r.loadRules(fmt.Sprintf(rule, 0, 1))
			for range 20 {
				r.get("/", token(first)).want(t, first.text, "Set-Cookie: ", "Session: ")
			}
			r.get("/", token(first)+"x").want(t, "200 next")

			r.state.Endpoints.Delete("default", "web"+strings.TrimPrefix(first.text, "200 "))
			moved := r.get("/", token(first))
			moved.want(t, "200 next")
			r.loadRules(fmt.Sprintf(rule, 1, 0))
			r.get("/", token(moved)).want(t, "200 next")
		})
	}
}

func TestSessionFollowsARetry(t *testing.T) {
	var failures atomic.Int64
	r := newRig(t, proxy.Config{})
	r.backend("web", say("good"), func(w http.ResponseWriter, _ *http.Request) {
		failures.Add(1)
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	r.loadRules("{sessionPersistence: {sessionName: Session, type: Header}, retry: {codes: [503], backoff: 0s}, " + to("web") + "}")
	var retried reply
	for failures.Load() == 0 && !t.Failed() {
		retried = r.get("/")
		retried.want(t, "200 good")
	}
	for range 20 {
		r.get("/", "Session: "+retried.header.Get("Session")).want(t, "200 good")
	}
	if n := failures.Load(); n != 1 {
		t.Errorf("the failing endpoint got %d requests; want only the first", n)
	}
}

// Browsers hold this cookie from the first release. It pins the token's layout,
// the rule's identity and the default name, so it must never be regenerated.
const storedCookie = "routekit-session-1c3a6e431d14=AaxItrPhdGSZ9UvVzOZzxJN_mMrUp6FcS0UufBVQzptMnV0nCiAnnUKCC9dh6NX4wyb5_O-MHip3Gvo89fUhTGI2VgIu98oO5pJVsKtXr0ZbXTUdyvurIHTcgzFGQcxWUezE49iI7XLcGUxahw"

func TestStoredSessionStillHolds(t *testing.T) {
	addresses := map[string]string{"192.0.2.1:80": serveHTTP(t, say("first")), "192.0.2.2:80": serveHTTP(t, say("second"))}
	r := newRig(t, proxy.Config{
		Rand: func(int) int { return 0 },
		Dial: func(_ context.Context, network, address string) (net.Conn, error) {
			return net.Dial(network, addresses[address])
		},
	})
	if err := r.state.Sessions.SetKeys([]byte("the key of the first release")); err != nil {
		t.Fatal(err)
	}
	r.service("web", "", "192.0.2.1:80", "192.0.2.2:80")
	r.loadRules("{sessionPersistence: {}, " + to("web") + "}")
	r.get("/").want(t, "200 first")
	r.get("/", "Cookie: "+storedCookie).want(t, "200 second", "Set-Cookie: ")
}

func TestSessionFromAPolicy(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("web", say("0"), say("1"), say("2"))
	r.loadRules("{"+to("web")+"}", manifest("XBackendTrafficPolicy", "sticky",
		`spec: {targetRefs: [{group: "", kind: Service, name: web}], sessionPersistence: {sessionName: s}}`))
	first := r.get("/")
	cookie, err := http.ParseSetCookie(first.header.Get("Set-Cookie"))
	if err != nil || cookie.Path != "" {
		t.Fatalf("got %v, %v; want a cookie without a path", cookie, err)
	}
	for range 20 {
		r.get("/", "Cookie: s="+cookie.Value).want(t, first.text)
	}
}

func TestBackendFiltersFollowTheRules(t *testing.T) {
	add := func(value string) string {
		return "filters: [{type: RequestHeaderModifier, requestHeaderModifier: {add: [{name: X-Via, value: " + value + "}]}}]"
	}
	var draw atomic.Int64
	r := newRig(t, proxy.Config{Rand: func(n int) int { return int(draw.Load()) % n }})
	r.backend("web", echo)
	r.loadRules(fmt.Sprintf("{%s, backendRefs: [{name: web, port: 80, %s}, {name: web, port: 80, %s}, {name: missing, port: 80}]}", add("rule"), add("a"), add("b")))
	r.get("/").want(t, "200 GET shop.test /", "Got-X-Via: rule,a")
	draw.Add(1)
	r.get("/").want(t, "200 GET shop.test /", "Got-X-Via: rule,b")
	draw.Add(1)
	r.get("/").want(t, "500")
}

func TestBrokenRulesHoldTheirTraffic(t *testing.T) {
	direct := func(name string) string {
		return "filters: [{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: " + name + "}}]"
	}
	r := newRig(t, proxy.Config{})
	r.backend("web", say("open"))
	for _, rule := range []string{
		direct("teapot") + ", " + to("web"),
		direct("missing"),
		authFilter("protocol: HTTP, http: {}") + ", " + to("web"),
		"filters: [{type: ExtensionRef, extensionRef: {group: example.com, kind: Guard, name: g}}], " + to("web"),
		"backendRefs: [{name: web, port: 80, weight: 0}]",
	} {
		r.loadRules("{"+at("/broken")+", "+rule+"}, {"+to("web")+"}", manifest("DirectResponse", "teapot", "spec: {status: 418}"))
		r.get("/broken").want(t, "500")
		r.get("/").want(t, "200 open")
	}
}
