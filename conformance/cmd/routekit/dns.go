package main

import (
	"fmt"
	"strings"

	"github.com/routekit/routekit/conformance/internal/inspect"
	"github.com/routekit/routekit/conformance/internal/jsonyaml"
	"github.com/routekit/routekit/conformance/internal/term"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

var dnsCommand = &command{
	name: "dns", args: "-f PATH",
	summary: "Show the DNS records that the routes ask for, and why",
	about: `Targets come from external-dns annotations, or else from the Gateway's addresses.
-o yaml prints DNSEndpoint objects, which external-dns publishes with --source=crd.
Selectors are written as for kubectl, such as 'tier=public,env in (prod,staging)'.`,
	examples: `routekit dns -f deploy/
routekit dns -f deploy/ --strategy merge --route-labels tier=public
routekit dns -f deploy/ -o yaml | kubectl apply -f -`,
	formats: []string{"yaml"},
	setUp: func(c *call, flags *flagSet) func([]string) error {
		var o route.DNSOptions
		flags.choice((*string)(&o.Strategy), "strategy", "NAME", "force", "route-preferred", "route-only", "gateway-only", "merge")
		flags.list(&o.Targets, "target", "TARGET,...", "force these targets on every name")
		flags.bool(&o.UseStatus, "use-status", "read acceptance from the routes' stored status")
		selectorFlags(flags, &o.Routes, "route", "routes")
		selectorFlags(flags, &o.Gateways, "gateway", "Gateways")
		in := newFileInput(c, flags)
		return func(args []string) error { return c.dns(in, o, args) }
	},
}

func selectorFlags(flags *flagSet, s *route.DNSSelector, prefix, plural string) {
	flags.string(&s.Namespace, prefix+"-namespace", "NAME", "only "+plural+" in this namespace")
	flags.string(&s.Name, prefix+"-name", "NAME", "only "+plural+" with this name")
	flags.string(&s.Labels, prefix+"-labels", "SELECTOR", "only "+plural+" with these labels")
	flags.string(&s.Annotations, prefix+"-annotations", "SELECTOR", "only "+plural+" with these annotations")
}

func (c *call) dns(in *input, options route.DNSOptions, args []string) error {
	table, err := in.table(args...)
	if err != nil {
		return err
	}
	dns, err := table.DNS(options)
	if err != nil {
		return usageError{err}
	}
	pending, err := in.pendingNames(options, dns)
	if err != nil {
		return err
	}
	n := notes{table.Assumptions(), in.problems(table.Problems(), dns.Warnings)}
	if c.format == "json" {
		return c.printJSON(struct {
			Records []target.DNSRecord `json:"records"`
			Pending []pendingName      `json:"pending,omitempty"`
			notes
		}{orEmpty(dns.Records), pending, n})
	}
	c.warn(n.Problems)
	if c.format == "yaml" {
		printAssumed(c.log, n.Assumed)
		return c.printEndpoints(dns.Endpoints())
	}
	printRecords(c.out, dns.Records, pending)
	printAssumed(c.out, n.Assumed)
	return nil
}

// A pendingName will get a record once its Gateway has an address.
type pendingName struct {
	Name    string             `json:"name"`
	Reasons []target.DNSReason `json:"reasons"`
}

// pendingNames returns the names that have no record, but would if every Gateway had an address.
func (in *input) pendingNames(options route.DNSOptions, known *route.DNS) (pending []pendingName, _ error) {
	all, err := inspect.Compile(in.manifests.Objects, in.strict, append(in.options(), route.WithAddresses(anyAddresses))...).DNS(options)
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for _, r := range known.Records {
		listed[r.Name] = true
	}
	for _, r := range all.Records {
		if !listed[r.Name] {
			listed[r.Name], pending = true, append(pending, pendingName{r.Name, r.Reasons})
		}
	}
	return pending, nil
}

// anyAddresses makes up an address for each that a Gateway asks for, or else one.
func anyAddresses(g *api.Gateway) ([]api.Address, error) {
	addresses := []api.Address{{Value: "192.0.2.1"}}
	for i, a := range g.Spec.Addresses {
		switch {
		case a.Value != "":
		case a.Type == "Hostname":
			a.Value = fmt.Sprintf("gateway-%d.example", i)
		default:
			a.Value = fmt.Sprintf("192.0.2.%d", i+2)
		}
		addresses = append(addresses, a)
	}
	return addresses, nil
}

func (c *call) printEndpoints(endpoints []route.DNSEndpoint) error {
	for i, endpoint := range endpoints {
		node, err := jsonyaml.Node(endpoint)
		if err != nil {
			return err
		}
		data, err := jsonyaml.Encode(node)
		if err != nil {
			return err
		}
		if i > 0 {
			c.out.Linef("---")
		}
		c.out.Indent("", strings.TrimSuffix(string(data), "\n")) // its escapes are YAML's too, within double quotes
	}
	return nil
}

func printRecords(p *term.Printer, records []target.DNSRecord, pending []pendingName) {
	if len(records)+len(pending) == 0 {
		p.Linef("No records. A name needs an accepted route, and a target annotation or a Gateway address.")
		return
	}
	rows := []term.Row{heading("NAME", "TYPE", "TTL", "TARGETS", "WHY")}
	for _, r := range records {
		name, ttl := r.Name, "-"
		if r.SetIdentifier != "" {
			name += " (" + r.SetIdentifier + ")"
		}
		if r.TTL != 0 {
			ttl = fmt.Sprint(r.TTL)
		}
		row := term.Row{name, r.Type, ttl, strings.Join(r.Targets, ",")}
		for _, why := range r.Reasons {
			rows = append(rows, append(row, describeReason(why)))
			row = term.Row{"", "", "", ""}
		}
		for _, property := range r.Properties {
			rows = append(rows, term.Row{"", "", "", "", term.Dim.Of(property.Name + "=" + property.Value)})
		}
	}
	for _, name := range pending {
		row := term.Row{name.Name, "-", "-", term.Yellow.Of("unknown")}
		for _, why := range name.Reasons {
			rows = append(rows, append(row, describeReason(why)+", which has none yet"))
			row = term.Row{"", "", "", ""}
		}
	}
	p.Table("", rows)
}

var dnsSources = map[target.DNSSource]string{
	target.FromRoute:     "its own target",
	target.FromGateway:   "the target of {parent}",
	target.FromBoth:      "its own target and that of {parent}",
	target.FromAddresses: "the addresses of {parent}",
	target.FromOperator:  "the target of --target",
}

func describeReason(r target.DNSReason) string {
	s := r.Route + " takes " + strings.Replace(dnsSources[r.Source], "{parent}", r.Parent, 1)
	if r.Strategy != "" {
		s += " (" + string(r.Strategy) + ")"
	}
	return s
}
