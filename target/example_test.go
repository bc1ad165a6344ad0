package target_test

import (
	"fmt"
	"log"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/target"
)

func ExamplePick() {
	backends := []struct {
		name   string
		weight int
	}{{"stable", 90}, {"canary", 10}}
	weight := func(i int) int { return backends[i].weight }

	// Pass nil for real randomness. This draws the highest number.
	i := target.Pick(len(backends), weight, func(n int) int { return n - 1 })
	fmt.Println(backends[i].name)
	// Output: canary
}

func ExampleEndpoints() {
	var endpoints target.Endpoints
	endpoints.Put("shop", "web-x7k2p", "web", &target.EndpointSlice{
		Ports: []target.EndpointPort{{Name: "http", Port: 8080}},
		Endpoints: []target.Endpoint{
			{Addresses: []string{"10.0.0.1"}},
			{Addresses: []string{"10.0.0.2"}},
			{Addresses: []string{"10.0.0.3"}, Conditions: target.EndpointConditions{Ready: new(false)}},
		},
	})

	// A retry prefers an endpoint that it has not tried.
	web := target.ServicePort{Namespace: "shop", Service: "web", Name: "http"}
	fmt.Println(endpoints.Pick(web, []string{"10.0.0.1:8080"}, nil))
	// Output: 10.0.0.2:8080 true
}

func ExampleSessions() {
	var sessions target.Sessions
	scope := &target.SessionScope{
		Rule:        "shop/cart/0",
		Persistence: target.SessionPersistence{Type: "Header", SessionName: "X-Session", AbsoluteTimeout: "1h"},
	}

	// The first response hands out a token.
	name, token, err := sessions.Issue(scope, &match.Request{}, target.Session{
		Backend: target.BackendRef{Namespace: "shop", Name: "cart", Port: 80},
		Address: "10.0.0.7:8080",
	})
	if err != nil {
		log.Fatal(err)
	}

	// The next request brings it back.
	session, ok := sessions.Lookup(scope, &match.Request{Header: match.HTTPHeader{name: {token}}})
	fmt.Println(session.Backend, session.Address, ok)
	// Output: shop/cart:80 10.0.0.7:8080 true
}
