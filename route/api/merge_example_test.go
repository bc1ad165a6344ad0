package api_test

import (
	"fmt"
	"time"

	"github.com/routekit/routekit/route/api"
)

func ExampleMergeStatus() {
	const controller = "example.com/edge"
	monday := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	accepted := api.Conditions{{Type: "Accepted", Status: "True", Reason: "Accepted"}}

	// In the cluster, another controller has already reported on the route.
	stored := &api.HTTPRoute{Status: api.RouteStatus{Parents: []api.ParentStatus{
		{ParentRef: api.ParentRef{Name: "internal"}, ControllerName: "example.net/other", Conditions: accepted},
	}}}
	computed := &api.RouteStatus{Parents: []api.ParentStatus{
		{ParentRef: api.ParentRef{Name: "edge"}, ControllerName: controller, Conditions: accepted},
	}}

	merged, changed := api.MergeStatus(stored, computed, controller, monday)
	fmt.Println("write:", changed)
	stored.Status = *merged.(*api.RouteStatus)
	for _, parent := range stored.Status.Parents {
		fmt.Println(parent.ParentRef.Name, parent.ControllerName)
	}

	_, changed = api.MergeStatus(stored, computed, controller, monday.AddDate(0, 0, 1))
	fmt.Println("write on Tuesday:", changed)
	// Output:
	// write: true
	// internal example.net/other
	// edge example.com/edge
	// write on Tuesday: false
}
