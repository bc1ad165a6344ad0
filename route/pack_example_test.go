package route_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/routekit/routekit/route"
)

func ExampleLoader_Pack() {
	const manifest = `
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: beta}
spec:
  parentRefs: [{name: edge}]
  rules:
  - matches: [{cookies: [{name: beta, value: "1"}]}]
    backendRefs: [{name: beta, port: 80}]`

	packed, err := route.Loader{Stdin: strings.NewReader(manifest)}.Pack("-")
	if err != nil {
		log.Fatal(err)
	}
	objects, err := route.Loader{Channel: route.Standard}.Parse("packed", packed)
	if err != nil {
		log.Fatal(err)
	}
	for _, object := range objects {
		fmt.Println(object.Key().Kind)
	}
	// Output:
	// HTTPRuleCarrier
	// HTTPRoute
}
