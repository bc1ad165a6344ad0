// Subroutes expands a Knative Route that has a public tag and a hidden one. It
// prints what a controller would write, and the URLs that the Route gets.
package main

import (
	_ "embed"
	"fmt"
	"log"

	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/subroute"
)

//go:embed shop.yaml
var manifests []byte

func main() {
	objects, err := route.Parse("shop.yaml", manifests)
	if err != nil {
		log.Fatal(err)
	}
	settings, problems := subroute.ReadSettings(objects, yaml.Unmarshal)
	if problems != nil {
		log.Fatal(problems)
	}
	// The file leaves out the revisions' Services. The table says which of the
	// planned HTTPRoutes its Gateways accept.
	table := route.Compile(objects, route.AssumeMissing())

	for _, plan := range subroute.Expand(objects, settings, subroute.Options{AssumeRevisions: true}) {
		for _, step := range plan.Steps(table.Status) {
			fmt.Println(step)
		}
		status := plan.Status(table.Status)
		fmt.Printf("Ready=%s at %s\n", status.Conditions.Get("Ready").Status, status.URL)
		for _, t := range status.Traffic {
			if t.Tag != "" {
				fmt.Printf("  %s: %s\n", t.Tag, t.URL)
			}
		}
	}
}
