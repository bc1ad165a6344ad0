package main

import (
	"errors"
	"slices"

	"github.com/routekit/routekit/conformance/internal/term"
	"github.com/routekit/routekit/route/analyze"
	"github.com/routekit/routekit/route/api"
)

var checkCommand = &command{
	name: "check", args: "-f PATH",
	summary: "List what is wrong with manifests",
	about: `Errors exit 1. Warnings alone exit 0.

  Invalid       error    a manifest does not load
  Condition     error    an object's status would report a fault
  Proposed      warning  a cluster would drop or reject a field (without --channel)
  Ignored       warning  something is read but has no effect
  NoRoutes      warning  the input holds no route
  Shadowed      warning  a rule can never win
  RedirectLoop  warning  redirects come back to their start`,
	examples: `routekit check -f deploy/
routekit check -f deploy/ --channel standard --strict
helm template shop ./chart | routekit check -f - -n shop`,
	setUp: func(c *call, flags *flagSet) func([]string) error {
		in := newFileInput(c, flags)
		return func(args []string) error { return c.check(in, args) }
	},
}

func (c *call) check(in *input, args []string) error {
	table, err := in.table(args...)
	if table == nil {
		return err
	}
	var invalid api.Problems
	stop := term.Progress(c.stderr, func() string { return "checking" })
	found := slices.Concat(table.Problems(), analyze.Check(table))
	stop()
	if errors.As(err, &invalid) { // what did not load may be the route that is missing, or that ends a loop
		found = slices.DeleteFunc(found, func(p api.Problem) bool { return p.Code == api.CodeNoRoutes || p.Code == api.CodeRedirectLoop })
	}
	problems := sortProblems(slices.Concat(invalid, in.warnings, found))
	faults := 0
	for _, p := range problems {
		if p.Severity == api.SeverityError {
			faults++
		}
	}
	if c.format == "json" {
		if err := c.printJSON(problemsJSON{problems, table.Assumptions()}); err != nil {
			return err
		}
	} else {
		printProblems(c.out, problems)
		if routes := plural(len(table.Routes()), "route"); len(problems) == 0 {
			c.out.Linef("%s in %s.", term.Green.Of("No problems"), routes)
		} else {
			c.out.Break()
			c.out.Linef("%s, %s.", plural(faults, "error"), plural(len(problems)-faults, "warning"))
		}
		if invalid == nil { // else they may only stand in for what did not load
			printAssumed(c.out, table.Assumptions())
		}
	}
	if faults > 0 {
		return errFindings
	}
	return nil
}
