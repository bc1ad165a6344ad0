package match_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"time"

	"github.com/routekit/routekit/match"
)

func Example() {
	rules := []struct {
		match   match.HTTP
		backend string
	}{
		{match.HTTP{}, "web"},
		{match.HTTP{Path: match.Path{Value: "/cart"}}, "cart"},
		{match.HTTP{Path: match.Path{Value: "/cart"}, Cookies: []match.Field{{Name: "beta", Value: "1"}}}, "cart-beta"},
	}
	var b match.Builder[string]
	for i, rule := range rules {
		pattern, err := match.Options{}.CompileHTTP(&rule.match)
		if err != nil {
			log.Fatal(err)
		}
		b.Add(match.Entry[string]{Host: "*.example.com", Pattern: pattern, Rule: i, Value: rule.backend})
	}
	tree := b.Tree()

	r := httptest.NewRequest(http.MethodGet, "http://Shop.example.com:8080/about/../cart/7", nil)
	r.Header.Set("Cookie", "lang=en; beta=1")
	req := match.FromHTTP(r)
	fmt.Println(tree.Match(&req))
	// Output: cart-beta true
}

func ExampleBuilder() {
	var b match.Builder[string]
	shop := match.Entry[string]{Host: "shop.example.com", Value: "shop"}
	b.Add(shop)
	b.Add(match.Entry[string]{Value: "fallback"})
	before := b.Tree()
	b.Delete(shop)
	after := b.Tree()

	req := match.Request{Host: "shop.example.com", Path: "/"}
	fmt.Println(before.Match(&req))
	fmt.Println(after.Match(&req))
	// Output:
	// shop true
	// fallback true
}

func ExampleBuilder_Clone() {
	var public match.Builder[string]
	public.Add(match.Entry[string]{Value: "site"})
	private := public.Clone()
	private.Add(match.Entry[string]{Host: "admin.example.com", Value: "admin"})

	req := match.Request{Host: "admin.example.com", Path: "/"}
	fmt.Println(public.Tree().Match(&req))
	fmt.Println(private.Tree().Match(&req))
	// Output:
	// site true
	// admin true
}

func ExampleTree_Check() {
	var b match.Builder[string]
	for i, m := range []match.HTTP{
		{},
		{Path: match.Path{Value: "/cart"}},
		{Path: match.Path{Value: "/cart"}, Headers: []match.Field{{Type: match.List, Name: "x-tier", Values: []string{"gold", "staff"}}}},
	} {
		pattern, _ := match.Options{}.CompileHTTP(&m)
		b.Add(match.Entry[string]{Pattern: pattern, Rule: i})
	}
	tree := b.Tree()

	req := match.Request{Path: "/cart", Header: match.HTTPHeader{"X-Tier": {"free"}}}
	winner, _ := tree.Lookup(&req)
	for e := range tree.All() {
		fmt.Println(e.Pattern)
		if m := tree.Check(e, &req); m != nil {
			fmt.Println("  fails:", m.Reason)
		} else if order, by := winner.Compare(e); order != 0 {
			fmt.Println("  loses by", by)
		} else {
			fmt.Println("  wins")
		}
	}
	// Output:
	// prefix "/cart", header "X-Tier" in ["gold" "staff"]
	//   fails: header "X-Tier" is "free", not one of ["gold" "staff"]
	// prefix "/cart"
	//   wins
	// prefix "/"
	//   loses by path
}

func ExampleConnTree() {
	var b match.ConnBuilder[string]
	b.Add(match.ConnEntry[string]{Source: netip.MustParsePrefix("198.51.100.0/24"), Value: "office"})
	b.Add(match.ConnEntry[string]{Source: netip.MustParsePrefix("198.51.100.7/32"), Value: "admin"})
	tree := b.Tree()

	for _, source := range []string{"198.51.100.7", "::ffff:198.51.100.8", "203.0.113.1"} {
		backend, ok := tree.Match(&match.Conn{Source: netip.MustParseAddr(source)})
		fmt.Printf("%s %q %v\n", source, backend, ok)
	}
	// Output:
	// 198.51.100.7 "admin" true
	// ::ffff:198.51.100.8 "office" true
	// 203.0.113.1 "" false
}

func ExampleHosts() {
	certificates := match.NewHosts(map[string]string{"shop.example.com": "shop.pem", "*.example.com": "wildcard.pem"})
	fmt.Println(certificates.Match("SHOP.example.com."))
	fmt.Println(certificates.Match("blog.example.com:443"))
	// Output:
	// shop.pem true
	// wildcard.pem true
}

func ExampleOptions_NormalizePath() {
	path, _ := match.Options{}.NormalizePath("/public//../%61dmin/a%2fb")
	fmt.Println(path)
	_, err := match.Options{}.NormalizePath("/public/..%2Fadmin")
	fmt.Println(err)
	// Output:
	// /admin/a%2Fb
	// path "/public/..%2Fadmin" has a ".." that a backend might resolve
}

func ExampleOrigin_Compare() {
	may, june := time.Date(2026, 5, 1, 0, 0, 0, 0, time.UTC), time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	origins := []match.Origin{{Name: "shop/a"}, {Created: june, Name: "shop/c"}, {Created: june, Name: "shop/b"}, {Created: may, Name: "shop/d"}}
	slices.SortFunc(origins, match.Origin.Compare)
	for _, o := range origins {
		fmt.Println(o.Name)
	}
	// Output:
	// shop/d
	// shop/b
	// shop/c
	// shop/a
}
