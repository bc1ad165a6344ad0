package main

import (
	"strings"

	"github.com/routekit/routekit/conformance/internal/term"
)

// helpCommand is a function because it refers to the list that holds it.
func helpCommand() *command {
	return &command{
		name: "help", args: "[COMMAND]",
		summary:  "Show a command's flags and examples",
		examples: "routekit help explain",
		setUp:    func(c *call, _ *flagSet) func([]string) error { return c.help },
	}
}

func (c *call) help(args []string) error {
	switch {
	case len(args) > 1:
		return usagef("help takes one command at most")
	case len(args) == 1:
		cmd, err := lookUp(args[0])
		if err != nil {
			c.command = nil
			return err
		}
		return c.printHelp(cmd)
	case c.format == "json":
		var all []helpJSON
		for _, cmd := range commands() {
			all = append(all, cmd.describe())
		}
		return c.printJSON(map[string][]helpJSON{"commands": all})
	}
	printOverview(c.out)
	return nil
}

func printOverview(p *term.Printer) {
	p.Linef("routekit answers questions about Gateway API manifests, without a cluster.")
	p.Linef("\n%s routekit COMMAND [flags] [arguments]", term.Bold.Of("Usage:"))
	p.Linef("\n%s", term.Bold.Of("Commands:"))
	var rows []term.Row
	for _, cmd := range commands() {
		rows = append(rows, term.Row{cmd.name, cmd.summary})
	}
	p.Table("  ", rows)
	p.Linef("\n%s", term.Bold.Of("Examples:"))
	p.Indent("  ", `routekit explain -f route.yaml http://shop.example.com/cart
routekit check -f deploy/
routekit test tests/`)
	p.Linef("\nExit code: 0 fine, 1 findings or failures, 2 a wrong call or unreadable input.")
}

type helpJSON struct {
	Name     string    `json:"name"`
	Usage    string    `json:"usage"`
	Summary  string    `json:"summary"`
	About    string    `json:"about,omitempty"`
	Flags    []flagDoc `json:"flags"`
	Examples string    `json:"examples"`
}

func (cmd *command) describe() helpJSON {
	flags, _ := new(call).declare(cmd)
	usage := strings.TrimSpace("routekit " + cmd.name + " [flags] " + cmd.args)
	return helpJSON{cmd.name, usage, cmd.summary, cmd.about, flags.docs, cmd.examples}
}

func (c *call) printHelp(cmd *command) error {
	h := cmd.describe()
	if c.format == "json" {
		return c.printJSON(h)
	}
	c.out.Linef("%s.\n\n%s %s", h.Summary, term.Bold.Of("Usage:"), h.Usage)
	if h.About != "" {
		c.out.Indent("", "\n"+h.About)
	}
	c.out.Linef("\n%s", term.Bold.Of("Flags:"))
	var rows []term.Row
	for _, f := range h.Flags {
		rows = append(rows, term.Row{f.Flag, f.Help})
	}
	c.out.Table("  ", rows)
	c.out.Linef("\n%s", term.Bold.Of("Examples:"))
	c.out.Indent("  ", h.Examples)
	return nil
}
