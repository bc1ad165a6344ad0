package route_test

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// compileWith compiles a Gateway, a Service and further manifests.
func compileWith(manifests string, opts ...route.Option) *route.Table {
	loader := route.Loader{Kinds: route.KindsOf(opts...)}
	objects, err := loader.Parse("shop.yaml", []byte(`
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
---`+manifests))
	if err != nil {
		log.Fatal(err)
	}
	return route.Compile(objects, opts...)
}

// An inFlight is a filter that limits how many requests are under way at once.
type inFlight struct {
	max     int64
	current route.Kept[*atomic.Int64]
}

func (f inFlight) Apply(ctx context.Context, x *filter.Exchange) error {
	current := f.current.Get(ctx)
	x.OnEnd(func(filter.Result) { current.Add(-1) })
	if current.Add(1) > f.max {
		x.Answer = &filter.Answer{Status: http.StatusTooManyRequests}
	}
	return nil
}

func (f inFlight) Describe() filter.Description {
	return filter.Description{Summary: fmt.Sprintf("at most %d at once", f.max)}
}

func ExamplePolicyKind() {
	type settings struct {
		Max int64 `json:"max"`
	}
	limits := &route.PolicyKind[settings, inFlight]{
		Kind:      api.GroupKind{Group: "example.com", Kind: "InFlightPolicy"},
		Targets:   route.TargetGateways | route.TargetRoutes | route.TargetRules,
		Inherited: true,
		Compile: func(r *route.Reader, s *settings) (inFlight, error) {
			if s.Max < 1 {
				return inFlight{}, errors.New("max must be at least 1")
			}
			return inFlight{s.Max, route.Keep(r, func() *atomic.Int64 { return new(atomic.Int64) })}, nil
		},
	}
	table := compileWith(`
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - backendRefs: [{name: web, port: 80}]
  - {name: export, matches: [{path: {value: /export}}], backendRefs: [{name: web, port: 80}]}
---
apiVersion: example.com/v1
kind: InFlightPolicy
metadata: {name: usual}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  defaults: {max: 100}
---
apiVersion: example.com/v1
kind: InFlightPolicy
metadata: {name: costly}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: shop, sectionName: export}]
  max: 1
`, route.WithPolicyKind(limits))

	gateway, env := table.Gateway("default", "edge"), route.Env{State: new(route.State)}
	for _, path := range []string{"/", "/export", "/export"} { // none of them has ended yet
		req := match.FromHTTP(httptest.NewRequest(http.MethodGet, path, nil))
		d := gateway.Decide(context.Background(), 80, &req, env)
		defer d.Hooks.End(filter.Result{})

		limit, ok := limits.For(d.Listener, d.Rule, nil)
		fmt.Println(path, limit.max, ok, "refused:", d.Answer != nil)
	}
	// Output:
	// / 100 true refused: false
	// /export 1 true refused: false
	// /export 1 true refused: true
}

// An apiKey is a filter that admits the requests that carry it.
type apiKey []byte

func (k apiKey) Apply(_ context.Context, x *filter.Exchange) error {
	if sent, _ := x.Request.HeaderValue("X-Api-Key"); len(k) == 0 || subtle.ConstantTimeCompare([]byte(sent), k) == 0 {
		x.Answer = &filter.Answer{Status: http.StatusUnauthorized}
	}
	return nil
}

func (apiKey) Describe() filter.Description {
	return filter.Description{Summary: "asks for an API key", Pure: true, Guards: true}
}

func ExampleWithFilterKind() {
	type settings struct {
		SecretRef api.ObjectRef `json:"secretRef"`
	}
	keys := route.WithFilterKind(api.GroupKind{Group: "example.com", Kind: "APIKey"},
		func(r *route.Reader, s *settings) (route.RuleExtension, error) {
			secret, err := route.Read[*api.Secret](r, s.SecretRef)
			if err != nil {
				return route.RuleExtension{}, err
			}
			return route.RuleExtension{Filters: []filter.Filter{apiKey(secret.Data["key"])}}, nil
		})
	table := compileWith(`
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - filters: [{type: ExtensionRef, extensionRef: {group: example.com, kind: APIKey, name: partners}}]
    backendRefs: [{name: web, port: 80}]
---
{apiVersion: example.com/v1, kind: APIKey, metadata: {name: partners}, spec: {secretRef: {name: key}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: sesame}}
`, keys)

	for _, key := range []string{"sesame", "barley"} {
		r := httptest.NewRequest(http.MethodGet, "/", nil)
		r.Header.Set("X-Api-Key", key)
		outcome, _ := table.Gateway("default", "edge").Outcome(80, new(match.FromHTTP(r)), "")
		fmt.Printf("%s: backend %q, status %d\n", key, outcome.Backend, outcome.Status)
	}
	// Output:
	// sesame: backend "default/web:80", status 0
	// barley: backend "", status 401
}
