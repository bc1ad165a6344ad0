package envoygateway_test

import (
	"fmt"
	"strings"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/envoygateway"
)

const manifests = `
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: files}
spec:
  parentRefs: [{name: edge}]
  rules:
  - backendRefs:
    - {group: gateway.envoyproxy.io, kind: Backend, name: store}
    - {group: gateway.envoyproxy.io, kind: Backend, name: vault}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: store}
spec: {endpoints: [{fqdn: {hostname: eu.files.example.com, port: 80}}]}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: vault}
spec: {endpoints: [{fqdn: {hostname: vault.example.com, port: 8200}}]}
`

func Example() {
	options := []route.Option{
		envoygateway.WithHTTPRouteFilters(),
		envoygateway.WithBackends(func(_ api.Key, host string, _ int) bool {
			return strings.HasSuffix(host, ".files.example.com")
		}),
	}
	loader := route.Loader{Kinds: route.KindsOf(options...)}

	objects, err := loader.Parse("files.yaml", []byte(manifests))
	if err != nil {
		panic(err)
	}
	table := route.Compile(objects, append(options, route.AssumeMissing())...)
	files := table.Route(objects[0].Key())
	fmt.Println(files.Rules[0].Backends[0].Addresses())
	fmt.Println(files.Rules[0].Backends[1].Err())
	// Output:
	// [eu.files.example.com:80]
	// Backend/default/vault: endpoints[0]: the gateway may not connect to port 8200 of vault.example.com
}
