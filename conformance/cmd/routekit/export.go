package main

import (
	"errors"

	"github.com/routekit/routekit/conformance/internal/inspect"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/dataplane"
)

var exportCommand = &command{
	name: "export", args: "-f PATH",
	summary: "Print the Gateways as JSON, to configure another proxy from",
	about: `The output is for serving traffic, so nothing that is missing is assumed. It holds
no private keys and no endpoints. Problems go to standard error.`,
	examples: `routekit export -f deploy/ --without-features HTTPRouteCORS,UDPRoute
routekit export --schema`,
	setUp: func(c *call, flags *flagSet) func([]string) error {
		var gateway string
		var schema bool
		flags.string(&gateway, "gateway", "[NS/]NAME", "only this Gateway")
		flags.bool(&schema, "schema", "print the JSON Schema of the output")
		in := newFileInput(c, flags)
		return func(args []string) error {
			if schema {
				_, err := c.out.Write([]byte(dataplane.Schema()))
				return err
			}
			return c.export(in, gateway, args)
		}
	},
}

func (c *call) export(in *input, name string, args []string) error {
	table, err := in.table(args...)
	if err != nil {
		return err
	}
	if len(table.Assumptions()) > 0 { // and a filter that is passed over may well be a check
		table = inspect.Compile(in.manifests.Objects, true, in.options()...)
	}
	c.warn(in.problems(table.Problems()))
	gateways := table.Gateways()
	if len(gateways) == 0 {
		return errors.New("there is no Gateway to export: add one to the manifests")
	}
	if name != "" {
		g, err := inspect.Gateway(table, qualify(table, name), nil)
		if err != nil {
			return err
		}
		gateways = []*route.Gateway{g}
	}
	document := dataplane.Document{Version: dataplane.Version}
	for _, g := range gateways {
		exporter := dataplane.Exporter{TrustedProxies: in.routing.TrustedProxies}
		document.Gateways = append(document.Gateways, exporter.Export(g))
	}
	return c.printJSON(document)
}
