package main

func Example() {
	main()
	// Output: shop 1 default/cart:80
}
