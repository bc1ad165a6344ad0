package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/routekit/routekit/conformance"
	"github.com/routekit/routekit/conformance/internal/inspect"
	"github.com/routekit/routekit/conformance/internal/term"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze"
	"github.com/routekit/routekit/route/api"
)

var diffCommand = &command{
	name: "diff", args: "OLD NEW",
	summary: "Show the requests whose outcome a change affects",
	about: `OLD and NEW are each a file, a folder or -. What -f names is added to both.
Each request shown was run through both tables, and stands for all that go the
same way. Exit 1 means that there are changes.`,
	examples: `routekit diff old/ new/
git show main:route.yaml | routekit diff - route.yaml -f gateway.yaml`,
	setUp: func(c *call, flags *flagSet) func([]string) error {
		in := newFileInput(c, flags)
		return func(args []string) error { return c.diff(in, args) }
	},
}

func (c *call) diff(in *input, args []string) error {
	if len(args) != 2 {
		return usagef("diff needs two paths, OLD and NEW")
	}
	if args[0] == "-" && args[1] == "-" || slices.Contains(in.paths, "-") {
		return usagef("standard input can be read only once: as OLD or as NEW")
	}
	before, oldErr := in.table(args[0])
	in.warnings = nil // only those of NEW can still be acted on
	after, newErr := in.table(args[1])
	if oldErr != nil || newErr != nil {
		oldProblems, _ := errors.AsType[api.Problems](oldErr)
		newProblems, _ := errors.AsType[api.Problems](newErr)
		return api.Problems(sortProblems(slices.Concat(oldProblems, newProblems)))
	}
	stop := term.Progress(c.stderr, func() string { return "comparing" })
	report := analyze.Diff(before, after)
	stop()
	report.Changes = orEmpty(report.Changes)
	assumed := slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.Assumptions(), after.Assumptions()))))
	n := notes{assumed, sortProblems(slices.Concat(in.warnings, after.Problems()))}
	if c.format == "json" {
		if err := c.printJSON(struct {
			analyze.Report
			notes
		}{report, n}); err != nil {
			return err
		}
	} else {
		c.warn(n.Problems)
		d := differ{c.out, before, after}
		d.printChanges(report.Changes)
		d.printSummary(report)
		printAssumed(c.out, assumed)
	}
	if len(report.Changes) > 0 {
		return errFindings
	}
	return nil
}

type differ struct {
	out           *term.Printer
	before, after *route.Table
}

// printChanges prints the requests that move between the same rules under one
// heading, and those of them that change alike above one list of changes.
func (d differ) printChanges(changes []analyze.Change) {
	several := len(d.before.Gateways()) > 1 || len(d.after.Gateways()) > 1
	last := ""
	for i, change := range changes {
		heading := d.heading(change, several)
		if heading != last {
			d.out.Break()
			d.out.Linef("%s", term.Bold.Of(heading))
			last = heading
		}
		d.out.Linef("  %s", describeQuery(queryOf(change)))
		rows := changedFacts(change)
		if next := changes[i+1:]; len(next) == 0 || d.heading(next[0], several) != heading ||
			!slices.EqualFunc(rows, changedFacts(next[0]), slices.Equal) {
			d.out.Table("    ", rows)
		}
	}
}

func (d differ) heading(change analyze.Change, withGateway bool) string {
	from, to := inspect.Rule(d.before, &change.Old), inspect.Rule(d.after, &change.New)
	var s string
	switch {
	case from == nil && to == nil:
		s = "No rule, before or after"
	case from == nil:
		s = fmt.Sprintf("Newly taken by %s", refTo(to))
	case to == nil:
		s = fmt.Sprintf("No longer taken by %s", refTo(from))
	case from.Route.Key == to.Route.Key && from.Index == to.Index:
		s = fmt.Sprintf("Changed in %s", refTo(to))
	default:
		s = fmt.Sprintf("Moved from %s to %s", refTo(from).title(), refTo(to))
	}
	if !withGateway {
		return s
	}
	if change.Request != nil {
		return s + ", on Gateway " + change.Request.Gateway
	}
	return s + ", on Gateway " + change.Connection.Gateway
}

func queryOf(change analyze.Change) conformance.Query {
	if change.Connection != nil {
		return conformance.Query{Connection: new(conformance.Connection(*change.Connection))}
	}
	r := change.Request
	headers := conformance.Headers{}
	for name, value := range r.Headers {
		headers[name] = []string{value}
	}
	return conformance.Query{Request: &conformance.Request{
		URL: r.URL, Method: r.Method, Headers: headers, Source: r.Source, SNI: r.SNI, Port: r.Port, Via: r.Via,
	}}
}

func changedFacts(change analyze.Change) (rows []term.Row) {
	before, after := change.Old, change.New
	if before.Forwarded == nil || after.Forwarded == nil { // the backend says it all
		before.Forwarded, after.Forwarded = nil, nil
	}
	add := func(sign string, style term.Style, facts, except []fact) {
		for _, f := range facts {
			if !slices.Contains(except, f) {
				rows = append(rows, term.Row{style.Of(sign + f.label), style.Of(f.value)})
			}
		}
	}
	add("- ", term.Red, factsOf(&before), factsOf(&after))
	add("+ ", term.Green, factsOf(&after), factsOf(&before))
	if rows == nil { // finer than facts are printed
		rows = append(rows, term.Row{"~ " + strings.Join(change.Fields, ", ")})
	}
	return rows
}

func (d differ) printSummary(report analyze.Report) {
	d.out.Break()
	if len(report.Undecided) == 0 {
		if len(report.Changes) == 0 {
			d.out.Linef("%s", term.Green.Of("No changes."))
		} else {
			d.out.Linef("%s.", plural(len(report.Changes), "change"))
		}
		return
	}
	d.out.Linef("%s", term.Yellow.Of("Undecided, so review these by hand:"))
	for _, u := range report.Undecided {
		d.out.Linef("  %s", d.subject(u))
		d.out.Linef("    %s", u.Reason)
	}
	d.out.Break()
	d.out.Linef("%s found, %s undecided.", plural(len(report.Changes), "change"), len(report.Undecided))
}

func (d differ) subject(u analyze.Undecided) string {
	table, age := d.after, ""
	if u.Old {
		table, age = d.before, "the old "
	}
	if rule := inspect.Rule(table, &route.Outcome{Route: u.Object, Rule: u.Rule}); rule != nil {
		return age + refTo(rule).String()
	}
	if u.Listener != "" {
		return u.Object + " listener " + u.Listener
	}
	return u.Object
}
