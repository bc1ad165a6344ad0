package filter_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
)

func Example() {
	headers := &filter.HeaderModifier{Set: []filter.Pair{{Name: "X-Tier", Value: "gold"}}}
	filters := []filter.Filter{
		&filter.Rewrite{Path: &filter.PathModifier{Type: filter.ReplacePrefixMatch, ReplacePrefixMatch: new("/v2")}},
		&filter.QueryModifier{Remove: []string{"debug"}},
		headers.Request(),
	}

	r := httptest.NewRequest(http.MethodGet, "http://shop.example/api/items?debug=1&page=2", nil)
	x := filter.Exchange{Request: match.FromHTTP(r), Port: 80, Prefix: "/api"}
	x.Run(r.Context(), filters...)
	if x.Answer == nil {
		x.RequestEdits().Apply(r.Header)
		fmt.Println(x.Request.Path, x.Request.Query, r.Header)
	}
	// Output: /v2/items page=2 map[X-Tier:[gold]]
}

func ExampleRedirect() {
	r := httptest.NewRequest(http.MethodPost, "http://shop.example:8080/cart?item=7", nil)
	x := filter.Exchange{Request: match.FromHTTP(r), Port: 8080}
	x.Run(r.Context(), &filter.Redirect{Scheme: "https", StatusCode: 308})
	fmt.Println(x.Answer.Status, x.Answer.Header.Get("Location"))
	// Output: 308 https://shop.example/cart?item=7
}

func ExampleCORS() {
	r := httptest.NewRequest(http.MethodOptions, "http://api.example.com/items", nil)
	r.Header.Set("Origin", "https://app.example.com")
	r.Header.Set("Access-Control-Request-Method", "PUT")

	x := filter.Exchange{Request: match.FromHTTP(r)}
	x.Run(r.Context(), &filter.CORS{AllowOrigins: []string{"https://*.example.com"}, AllowMethods: []string{"*"}})

	h := make(http.Header)
	x.ResponseEdits().Apply(h)
	fmt.Println(x.Answer.Status, h.Get("Access-Control-Allow-Origin"), h.Get("Access-Control-Allow-Methods"))
	// Output: 204 https://app.example.com PUT
}

// requireHeader answers 400 to requests without a header of that name.
type requireHeader string

func (name requireHeader) Apply(_ context.Context, x *filter.Exchange) error {
	if h := x.Request.Header; h != nil {
		if _, ok := h.Line(string(name), 0); ok {
			return nil
		}
	}
	x.Answer = &filter.Answer{Status: http.StatusBadRequest, Body: "missing " + string(name)}
	return nil
}

func ExampleFilter() {
	r := httptest.NewRequest(http.MethodGet, "http://shop.example/", nil)
	x := filter.Exchange{Request: match.FromHTTP(r)}
	x.Run(r.Context(), requireHeader("X-Tenant"))
	fmt.Println(x.Answer.Status, x.Answer.Body)
	// Output: 400 missing X-Tenant
}

// authAt is an Authorizer for an auth server at a fixed address.
type authAt string

func (address authAt) Authorize(ctx context.Context, req *filter.AuthRequest) (filter.Verdict, error) {
	req.Address = string(address)
	return filter.HTTPAuthorizer{}.Authorize(ctx, req)
}

func ExampleExternalAuth() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-User", "guest")
	}))
	defer server.Close()
	auth := &filter.ExternalAuth{
		Protocol: filter.AuthHTTP,
		HTTP:     &filter.HTTPAuth{AllowedResponseHeaders: []string{"X-User"}},
	}

	r := httptest.NewRequest(http.MethodGet, "http://shop.example/orders", nil)
	r.Header.Set("X-User", "admin")
	x := filter.Exchange{Request: match.FromHTTP(r), Authorizer: authAt(server.Listener.Addr().String())}
	x.Run(r.Context(), auth)
	x.RequestEdits().Apply(r.Header)
	fmt.Println(x.Answer == nil, r.Header)
	// Output: true map[X-User:[guest]]
}
