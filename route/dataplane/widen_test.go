package dataplane_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/dataplane"
	"github.com/routekit/routekit/route/feature"
)

const guardBesideOpenRule = `
{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge},
 spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: app}
spec:
  parentRefs: [{name: edge}]
  rules:
  - matches: [{path: {value: /api}}]
    backendRefs: [{name: web, port: 80}]
  - matches: [{path: {type: %s, value: /api}, %s}]
    filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: web, port: 80}, http: {}}}]
    backendRefs: [{name: web, port: 80}]
`

func TestAGuardWithALackingMatchRefusesMoreAndKeepsItsPlace(t *testing.T) {
	const onPath = `{"path":{"type":"Prefix","value":"/api"}}`
	for _, test := range []struct {
		lacks                  feature.Name
		path, condition, match string
	}{
		{feature.HTTPRouteMethodMatching, "PathPrefix", "method: DELETE", onPath},
		{feature.HTTPRouteQueryParamMatching, "PathPrefix", "queryParams: [{name: a, value: b}]", onPath},
		{feature.QueryRegexpMatching, "PathPrefix", "queryParams: [{type: RegularExpression, name: a, value: b}]", onPath},
		{feature.HeaderRegexpMatching, "PathPrefix", "headers: [{type: RegularExpression, name: a, value: b}]", onPath},
		{feature.ListMatching, "PathPrefix", "headers: [{type: List, name: a, values: [b]}]", onPath},
		{feature.CookieMatching, "PathPrefix", "cookies: [{name: a, value: b}]", onPath},
		{feature.SchemeMatching, "PathPrefix", "scheme: https", onPath},
		{feature.PathRegexpMatching, "RegularExpression", "method: DELETE", `{"method":"DELETE"}`},
	} {
		objects := must(route.Parse("app.yaml", fmt.Appendf(nil, guardBesideOpenRule, test.path, test.condition)))
		table := route.Compile(objects, route.WithoutFeatures(test.lacks))
		first := dataplane.Export(table.Gateway("default", "edge")).Ports[0].Listeners[0].Hosts[0].Rules[0]
		if got := string(must(json.Marshal(first.Match))); !strings.EqualFold(got, test.match) || !strings.Contains(first.Broken, string(test.lacks)) {
			t.Errorf("without %s the first rule matches %s and is broken by %q, want %s", test.lacks, got, first.Broken, test.match)
		}
	}
}
