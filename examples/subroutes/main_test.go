package main

func Example() {
	main()
	// Output:
	// Reserve: Create Service/default/shop
	// Reserve: Create Service/default/beta-shop
	// Program: Create HTTPRoute/default/shop.external
	// Program: Create HTTPRoute/default/shop.local
	// Program: Create HTTPRoute/default/beta-shop.external
	// Program: Create HTTPRoute/default/beta-shop.local
	// Program: Create HTTPRoute/default/next-shop.local
	// Point: Update Service/default/shop
	// Point: Update Service/default/beta-shop
	// Point: Update Service/default/next-shop
	// Ready=True at http://shop.default.example.com
	//   beta: http://beta-shop.default.example.com
	//   next: http://next-shop.default.svc.cluster.local
}
