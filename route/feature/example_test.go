package feature_test

import (
	"fmt"
	"slices"

	"github.com/routekit/routekit/route/feature"
)

func ExampleSupported() {
	supported := feature.Supported(feature.HTTPRouteRequestMirror, feature.TLSPassthrough)
	for _, name := range feature.Supported() {
		if !slices.Contains(supported, name) {
			fmt.Println(name)
		}
	}
	// Output:
	// HTTPRouteRequestMirror
	// HTTPRouteRequestMultipleMirrors
	// HTTPRouteRequestPercentageMirror
	// TLSRouteModeMixed
}
