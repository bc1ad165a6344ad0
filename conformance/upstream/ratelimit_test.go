//go:build cluster

package upstream

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/routekit/routekit/conformance/upstream/internal/cluster"
	"github.com/routekit/routekit/examples/ratelimit"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/controller"
	"github.com/routekit/routekit/route/proxy"
)

// TestRateLimit runs a kind of the caller's own. Its limits are by the hour, so no
// token comes back while the test runs.
func TestRateLimit(t *testing.T) {
	c := cluster.Start(t, "standard")
	install(t, c)
	c.ApplyFile(t, "../../examples/ratelimit/crd.yaml")
	s := newSite(t, c, "limited")
	applyPolicy := func(name, kind, target, settings string) {
		s.apply(`
apiVersion: example.com/v1
kind: RateLimitPolicy
metadata: {name: ` + name + `, namespace: $NAME}
spec: {targetRefs: [{group: gateway.networking.k8s.io, kind: ` + kind + `, name: ` + target + `}], ` + settings + `}`)
	}
	applyRoute := func(name string) {
		s.apply(`
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: ` + name + `, namespace: $NAME}
spec: {parentRefs: [{name: edge}], hostnames: [` + name + `.test], rules: [{backendRefs: [{name: v1, port: 80}]}]}`)
	}
	awaitStatus := func(policy, want string) {
		t.Helper()
		const accepted = `.conditions[?(@.type=="Accepted")]`
		s.await("RateLimitPolicy/"+policy, `{range .status.ancestors[*]}{.controllerName} {.ancestorRef.kind}/{.ancestorRef.name} `+
			`{`+accepted+`.reason} {`+accepted+`.observedGeneration}{end}`, "example.com/limited "+want)
	}
	expect := func(target string, answers ...string) {
		t.Helper()
		for i, want := range answers {
			got, err := ask(edge, target, nil)
			check(t, err)
			if got.String() != want || got.status == http.StatusTooManyRequests && got.header.Get("Retry-After") == "" {
				t.Fatalf("request %d for %s: got %s with %v, want %s", i+1, target, got, got.header, want)
			}
		}
	}

	applyRoute("login")
	applyPolicy("login", "HTTPRoute", "login", "requests: 3, per: 1h")
	s.startInProcess(ratelimit.Option())
	awaitStatus("login", "Gateway/edge Accepted 1")
	s.awaitAnswer(edge, "shop.test/", "v1") // which has no limit yet
	s.awaitAnswer(edge, "shop.test/new", "v2")
	expect("login.test/", "v1", "v1")

	// One request is left, whatever happens to other routes.
	applyRoute("blog")
	s.awaitAnswer(edge, "blog.test/", "v1")
	s.patch("HTTPRoute/shop", `{"spec": {"rules": [{"backendRefs": [{"name": "v2", "port": 80}]}]}}`)
	s.awaitAnswer(edge, "shop.test/", "v2")
	check(t, s.Client.Delete(t.Context(), s.object("HTTPRoute/blog")))
	s.awaitAnswer(edge, "blog.test/", "404")
	expect("login.test/", "v1", "429")

	applyPolicy("everyone", "Gateway", "edge", "defaults: {requests: 1, per: 1h}")
	awaitStatus("everyone", "Gateway/edge Accepted 1")
	expect("shop.test/", "v2", "429")
	expect("login.test/", "429")

	applyPolicy("rival", "HTTPRoute", "login", "requests: 1, per: 1h")
	awaitStatus("rival", "Gateway/edge Conflicted 1")
	applyPolicy("rival", "HTTPRoute", "missing", "requests: 1, per: 1h")
	awaitStatus("rival", "HTTPRoute/missing TargetNotFound 2")
	applyPolicy("login", "HTTPRoute", "login", "requests: 3, per: hour")
	awaitStatus("login", "Gateway/edge Invalid 2")
	expect("login.test/", "500")

	// Without its own policy, the route gets a bucket of the Gateway's.
	check(t, s.Client.Delete(t.Context(), s.object("RateLimitPolicy/login")))
	s.awaitAnswer(edge, "login.test/", "v1")
	expect("login.test/", "429")
}

// startInProcess runs a controller like examples/controller/minimal with further
// options, and with only the rights of its service account.
func (s *site) startInProcess(options ...route.Option) {
	s.t.Helper()
	config := rest.CopyConfig(s.Config)
	config.Impersonate.UserName = "system:serviceaccount:" + cluster.Namespace + ":routekit"
	mgr, err := manager.New(config, manager.Options{
		Logger:  logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, nil)),
		Metrics: server.Options{BindAddress: "0"},
	})
	check(s.t, err)
	state := new(route.State)
	dataPlane := proxy.New(proxy.Config{State: state, Addresses: func(*route.Gateway) []string { return []string{edge} }})
	_, err = controller.Add(mgr, controller.Config{
		Name: "example.com/" + s.name, LeaseNamespace: cluster.Namespace, State: state, Serve: dataPlane.Update, Options: options,
	})
	check(s.t, err)
	stopped := make(chan error, 1)
	go func() { stopped <- mgr.Start(s.t.Context()) }()
	s.t.Cleanup(func() { check(s.t, errors.Join(<-stopped, dataPlane.Shutdown(context.Background()))) })
}
