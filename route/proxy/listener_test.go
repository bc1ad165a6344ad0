package proxy_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/proxy"
)

func filteredGateway(filters string) string {
	return gateway("{name: http, port: 80, protocol: HTTP, filters: {requests: [" + filters + "]}}")
}

const listenerAuth = `{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80},
	forwardBody: {maxSize: 5}, http: {allowedResponseHeaders: [X-User, X-Saw]}}}`

func TestListenerAuthPicksTheRule(t *testing.T) {
	var asked atomic.Int64
	r := newRig(t, proxy.Config{})
	r.backend("auth", func(w http.ResponseWriter, req *http.Request) {
		asked.Add(1)
		guard(w, req)
	})
	r.backend("web", say("anyone"))
	r.backend("own", echo)
	r.load(filteredGateway(listenerAuth), onEdge("HTTPRoute", fmt.Sprintf(
		"{%s, %s}, {matches: [{path: {value: /shop}, headers: [{name: X-User, value: alice}]}], %s}, {%s, %s, %[3]s}",
		at("/shop"), to("web"), to("own"), at("/twice"), authFilter("protocol: HTTP, forwardBody: {maxSize: 9}, http: {path: /again, allowedResponseHeaders: [X-Saw]}"))))

	r.post("/shop", "hello", "Authorization: alice", "Connection: X-User").
		want(t, "200 POST shop.test /shop hello", "Got-X-User: alice", "Got-X-Saw: /shop [] hello")
	if n := asked.Load(); n != 1 {
		t.Errorf("the auth server was asked %d times about one request", n)
	}
	r.get("/shop", "Authorization: nobody", "X-User: alice").want(t, "200 anyone")
	r.post("/twice", "hello", "Authorization: alice").want(t, "200 POST shop.test /twice hello", "Got-X-User: alice", "Got-X-Saw: /again/twice [] hello")
	r.get("/none").want(t, "401 who?", "Www-Authenticate: Bearer")
	r.get("/none", "Authorization: alice").want(t, "404")
	r.get("/shop/..%2Ftwice", "Authorization: alice").want(t, "400")
	r.post("/shop", "too long", "Authorization: alice").want(t, "413")
	r.state.Endpoints.Delete("default", "auth0")
	r.get("/shop", "Authorization: alice").want(t, "503")
}

func TestListenerAuthOverTLS(t *testing.T) {
	cert := newCert(t, "auth.test")
	server := httptest.NewUnstartedServer(http.HandlerFunc(guard))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{cert.Certificate}}
	server.StartTLS()
	defer server.Close()
	r := newRig(t, proxy.Config{})
	r.service("auth", "", server.Listener.Addr().String())
	r.backend("web", say("in"))
	for _, tt := range []struct{ hostname, ca, want string }{
		{"auth.test", "auth.test", "200 in"}, {"other.test", "auth.test", "503"}, {"auth.test", "missing", "500"},
	} {
		r.load(filteredGateway(listenerAuth), onEdge("HTTPRoute", "{"+to("web")+"}"), cert.manifests(), tlsPolicy("auth", tt.hostname, tt.ca))
		r.get("/", "Authorization: alice").want(t, tt.want)
	}
}

// An override is a filter that turns every request into DELETE /moved on another host.
type override struct{}

func (override) Apply(_ context.Context, x *filter.Exchange) error {
	x.Request.Method, x.Request.Host, x.Request.Path = "DELETE", "other.test", "/moved"
	return nil
}

func TestListenerFilterEditsAllButTheHost(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.options = append(r.options, route.WithFilter(api.GroupKind{Group: "example.com", Kind: "Override"},
		func(api.Key, api.Object) (filter.Filter, error) { return override{}, nil }))
	r.backend("web", echo)
	r.load(filteredGateway("{type: ExtensionRef, extensionRef: {group: example.com, kind: Override, name: o}}"),
		onEdge("HTTPRoute", "{matches: [{method: DELETE, path: {value: /moved}}], "+to("web")+"}"))
	r.post("/", "hello").want(t, "200 DELETE shop.test /moved hello")
}
