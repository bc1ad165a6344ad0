package main

import (
	"context"

	"github.com/routekit/routekit/conformance"
)

var driverCommand = &command{
	name:    "driver",
	summary: "Answer the driver protocol on standard input and output",
	about: `Each line is a JSON query (load, request, connection, object or dns) and gets
a JSON reply. A line that is not a query gets {"error": "why"}.`,
	examples: `routekit driver < queries.jsonl
routekit test --driver 'routekit driver'`,
	setUp: func(c *call, flags *flagSet) func([]string) error {
		in := newInput(c, flags)
		return func(args []string) error {
			if len(args) > 0 {
				return usagef("driver takes no arguments; it reads queries from standard input")
			}
			return conformance.Serve(context.Background(), in.strictIfAsked(in.driver()), c.stdin, c.stdout)
		}
	},
}
