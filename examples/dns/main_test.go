package main

func Example() {
	main()
	// Output:
	// As the routes ask:
	//   api.example.com 300 A [192.0.2.1], from the addresses
	//   shop.example.com 60 CNAME [shop.cdn.example.net], from the route
	// With gateway-only forced:
	//   api.example.com 300 A [192.0.2.1], from the addresses
	//   shop.example.com 60 A [192.0.2.1], from the addresses
}
