// Ownrouter is a small HTTP router that shares no matching code with routekit,
// put under routekit's harness. The router is in router.go, what ties it to the
// harness in driver.go, and the two tests in ownrouter_test.go:
//
//	go test ./examples/ownrouter
//	go test ./examples/ownrouter -fuzz FuzzRouter
//
// As a program it speaks the driver protocol, as one in any language would.
package main

import (
	"context"
	"log"
	"os"

	"github.com/routekit/routekit/conformance"
)

func main() {
	if err := conformance.Serve(context.Background(), new(driver), os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}
