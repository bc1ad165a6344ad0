// DNS prints the records of two routes, one of them behind a CDN, and then those
// of an operator who takes the CDN out.
package main

import (
	_ "embed"
	"fmt"
	"log"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/target"
)

//go:embed shop.yaml
var manifests []byte

func main() {
	objects, err := route.Parse("shop.yaml", manifests)
	if err != nil {
		log.Fatal(err)
	}
	table := route.Compile(objects)

	fmt.Println("As the routes ask:")
	show(table, route.DNSOptions{})
	fmt.Println("With gateway-only forced:")
	show(table, route.DNSOptions{Strategy: target.GatewayOnly})
}

func show(table *route.Table, options route.DNSOptions) {
	dns, err := table.DNS(options)
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range dns.Records {
		fmt.Printf("  %s %d %s %v, from the %s\n", r.Name, r.TTL, r.Type, r.Targets, r.Reasons[0].Source)
	}
	for _, warning := range dns.Warnings {
		log.Print(warning)
	}
}
