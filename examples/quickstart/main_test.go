package main

func Example() {
	main()
	// Output:
	// GET http://shop.example.com/
	//   HTTPRoute/shop/store, rule 0 (line 17): forward / to shop/web:80
	// GET http://shop.example.com/ (X-Canary: true)
	//   HTTPRoute/shop/store, rule 1 (line 20): forward / to shop/canary:80
	// GET http://shop.example.com/api/cart?id=7
	//   HTTPRoute/shop/store, rule 2 (line 23): forward /v2/cart to shop/api:8080
	// GET http://shop.example.com/blog/spring
	//   HTTPRoute/shop/store, rule 3 (line 30): redirect 301 to http://blog.example.org/blog/spring
	// GET http://admin.example.com/
	//   no rule matches: answer 404
}
