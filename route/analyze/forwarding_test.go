package analyze_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze"
	"github.com/routekit/routekit/route/api"
)

// redirectingProto is a table whose route redirects one value of X-Forwarded-Proto
// to HTTPS, and sends the rest to a backend.
func redirectingProto(t *testing.T, proto, backend string) *route.Table {
	objects, err := route.Parse("app.yaml", fmt.Appendf(nil, `
{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge}, spec: {gatewayClassName: c, listeners: [
  {name: http, port: 80, protocol: HTTP}, {name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}}]}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{name: edge}], rules: [
  {matches: [{headers: [{name: X-Forwarded-Proto, value: %s}]}], filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]},
  {backendRefs: [{name: %s, port: 80}]}]}}`, proto, backend))
	if err != nil {
		t.Fatal(err)
	}
	return route.Compile(objects, route.AssumeMissing())
}

func TestLoopsSeeTheGatewaysForwardingHeaders(t *testing.T) {
	for proto, want := range map[string]bool{"http": false, "https": true} {
		problems := analyze.Check(redirectingProto(t, proto, "web"))
		if slices.ContainsFunc(problems, func(p api.Problem) bool { return p.Code == api.CodeRedirectLoop }) != want {
			t.Errorf("redirecting %s: got %v", proto, problems)
		}
	}
}

// Plain HTTP is redirected, so on port 80 only a trusted proxy reaches the backend.
func TestWitnessesSeeTheGatewaysForwardingHeaders(t *testing.T) {
	changes := analyze.Diff(redirectingProto(t, "http", "old"), redirectingProto(t, "http", "new")).Changes
	var got []string
	for _, c := range changes {
		got = append(got, fmt.Sprint(c.Request.URL[:len("https")], c.Request.Headers))
	}
	slices.Sort(got)
	if want := []string{"http:map[X-Forwarded-Proto:https]", "httpsmap[]"}; !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
}
