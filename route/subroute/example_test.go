package subroute_test

import (
	"fmt"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/subroute"
)

func ExampleExpand() {
	shop := &api.KnativeRoute{
		Metadata: api.ObjectMeta{Namespace: "default", Name: "shop"},
		Spec: api.KnativeRouteSpec{Traffic: []api.TrafficTarget{
			{RevisionName: "shop-1", Percent: new(100)},
			{RevisionName: "shop-2", Tag: "beta"},
		}},
	}
	settings := subroute.Settings{
		Domains:          []subroute.Domain{{Name: "example.com"}},
		ExternalGateways: []subroute.Gateway{{Namespace: "infra", Name: "outer"}},
		LocalGateways:    []subroute.Gateway{{Namespace: "infra", Name: "inner"}},
	}

	for _, plan := range subroute.Expand([]api.Object{shop}, settings, subroute.Options{AssumeRevisions: true}) {
		for _, step := range plan.Steps(nil) {
			fmt.Println(step)
		}
		status := plan.Status(nil)
		fmt.Println(status.URL, status.Traffic[1].URL)
		fmt.Println(status.Conditions.Get("Ready").Message)
	}
	// Output:
	// Reserve: Create Service/default/shop
	// Reserve: Create Service/default/beta-shop
	// Program: Create HTTPRoute/default/shop.external
	// Program: Create HTTPRoute/default/shop.local
	// Program: Create HTTPRoute/default/beta-shop.external
	// Program: Create HTTPRoute/default/beta-shop.local
	// http://shop.default.example.com http://beta-shop.default.example.com
	// Gateway/infra/outer has yet to accept HTTPRoute/default/shop.external
}
