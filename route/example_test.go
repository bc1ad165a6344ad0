package route_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/match/expr"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

func shop() []api.Object {
	objects, err := route.Load("../examples/quickstart/shop.yaml")
	if err != nil {
		log.Fatal(err)
	}
	return objects
}

func Example() {
	gateway := route.Compile(shop()).Gateway("shop", "edge")

	req := match.FromHTTP(httptest.NewRequest(http.MethodGet, "http://shop.example.com/api/cart", nil))
	rule := gateway.Match(80, &req)
	fmt.Println(rule.Route.Name, rule.Index)
	// Output: store 2
}

func ExampleGateway_Decide() {
	gateway := route.Compile(shop()).Gateway("shop", "edge")

	for _, path := range []string{"/api/cart", "/blog"} {
		req := match.Request{Scheme: "http", Method: "GET", Host: "shop.example.com", Path: path}
		if d := gateway.Decide(context.Background(), 80, &req, route.Env{}); d.Answer != nil {
			fmt.Println(d.Answer.Status, d.Answer.Header.Get("Location"))
		} else {
			fmt.Println(d.Backend.Ref(), d.Request.Path)
		}
	}
	// Output:
	// shop/api:8080 /v2/cart
	// 301 http://blog.example.org/blog
}

func ExampleGateway_Outcome() {
	gateway := route.Compile(shop()).Gateway("shop", "edge")

	outcome, err := gateway.Outcome(80, &match.Request{Method: "GET", Host: "shop.example.com", Path: "/"}, "")
	fmt.Println(outcome.Split, err)
	// Output: map[shop/canary:80:10 shop/web:80:90] <nil>
}

func ExampleGateway_Explain() {
	gateway := route.Compile(shop()).Gateway("shop", "edge")

	explanation := gateway.Explain(80, &match.Request{Method: "GET", Host: "shop.example.com", Path: "/api"})
	for _, c := range explanation.Candidates[1:] {
		fmt.Printf("rule %d %s on %s\n", c.Rule, c.Result, c.Criterion)
	}
	// Output:
	// rule 0 lost on path
	// rule 3 failed on path
	// rule 1 failed on headers
}

func ExampleGateway_MatchConn() {
	objects, err := route.Parse("db.yaml", []byte(`
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: db}
spec:
  parentRefs: [{name: edge, port: 5432}]
  rules:
  - matches: [{sourceAddresses: [{value: 192.0.2.0/24}]}]
    backendRefs: [{name: postgres, port: 5432}]
`))
	if err != nil {
		log.Fatal(err)
	}
	gateway := route.Compile(objects, route.AssumeMissing()).Gateway("default", "edge")

	for _, source := range []string{"192.0.2.7", "198.51.100.7"} {
		rule := gateway.MatchConn(5432, &match.Conn{Protocol: "TCP", Source: netip.MustParseAddr(source)})
		fmt.Println(source, rule != nil)
	}
	// Output:
	// 192.0.2.7 true
	// 198.51.100.7 false
}

func ExampleCompiler() {
	c := route.NewCompiler()
	c.Put(shop()...)
	c.Compile()

	c.Delete(api.Key{Kind: "Service", Namespace: "shop", Name: "api"})
	table, changed := c.Compile()
	for _, key := range changed {
		status := table.Status(key).(*api.RouteStatus)
		fmt.Println(key, "-", status.Parents[0].Conditions.Get("ResolvedRefs").Message)
	}
	// Output: HTTPRoute/shop/store - rule 2: Service/shop/api does not exist
}

func ExampleWithMatcher() {
	objects, err := route.Parse("writes.yaml", []byte(`
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: writes}
spec:
  parentRefs: [{name: edge}]
  rules:
  - matches: [{extension: {type: CEL, value: 'request.method != "GET"'}}]
`))
	if err != nil {
		log.Fatal(err)
	}
	cel := route.WithMatcher("CEL", expr.Compile)
	gateway := route.Compile(objects, cel, route.AssumeMissing()).Gateway("default", "edge")

	fmt.Println(gateway.Match(80, &match.Request{Method: "GET"}) != nil)
	fmt.Println(gateway.Match(80, &match.Request{Method: "PUT"}) != nil)
	// Output:
	// false
	// true
}

func ExampleReadiness() {
	table := route.Compile(shop())
	parent := table.Status(table.Routes()[0].Key).(*api.RouteStatus).Parents[0]
	backend := table.Routes()[0].Rules[2].Backends[0].Ref()

	ready := route.Readiness{
		Acknowledged: []int64{1, 1, 1},
		Replicas:     route.WhenAllBut(1),
		Backends:     []route.BackendReadiness{{Backend: backend, Ready: 1, Total: 4}},
		Endpoints:    route.WhenPercent(50),
	}.Condition(parent)
	fmt.Printf("%s (%s): %s\n", ready.Status, ready.Reason, ready.Message)
	// Output: False (AwaitingEndpoints): shop/api:8080 has 1 of 4 endpoints ready, and needs 2
}
