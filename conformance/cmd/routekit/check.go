package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/routekit/routekit/conformance/internal/gitrev"
	"github.com/routekit/routekit/conformance/internal/report"
	"github.com/routekit/routekit/conformance/internal/term"
	"github.com/routekit/routekit/route/analyze"
	"github.com/routekit/routekit/route/api"
)

var checkCommand = &command{
	name: "check", args: "-f PATH",
	summary: "List what is wrong with manifests",
	about:   "Errors exit 1. Warnings and notices exit 0, unless --fail-on says otherwise.\n" + describeCodes(),
	examples: `routekit check -f deploy/
routekit check -k overlays/prod --channel standard --strict
routekit check --flux clusters/prod --fail-on warning -o github
helm template shop ./chart | routekit check -f - -n shop`,
	formats: []string{"markdown", "sarif", "github"},
	setUp: func(c *call, flags *flagSet) func([]string) error {
		in := newFileInput(c, flags)
		in.declareFailOn(flags)
		return func(args []string) error { return c.check(in, args) }
	},
}

var needWholeInput = []api.Code{api.CodeNoRoutes, api.CodeRedirectLoop, api.CodeMisnamed, api.CodeNoTarget, api.CodeNoPreflight}

func describeCodes() (text string) {
	for _, code := range report.Codes {
		text += fmt.Sprintf("\n  %-14s%-9s%s", code.Name, code.Severity, code.Meaning)
	}
	return text
}

func (c *call) check(in *input, args []string) error {
	sets, err := in.sets(args)
	if err != nil {
		return err
	}
	result := &report.Check{Findings: []report.Finding{}}
	failed, loaded := false, true
	for _, set := range sets {
		table, err := set.table()
		if table == nil {
			return err
		}
		stop := term.Progress(c.stderr, func() string { return "checking" })
		found := slices.Concat(table.Problems(), analyze.Check(table), analyze.Lint(set.analyzed(table)))
		stop()
		var invalid api.Problems
		if errors.As(err, &invalid) { // what did not load may be the route that is missing, or that ends a loop
			found = slices.DeleteFunc(found, func(p api.Problem) bool { return slices.Contains(needWholeInput, p.Code) })
		}
		problems := slices.Concat(invalid, set.problems(found))
		result.Add(set.cluster, problems)
		result.Assumed = append(result.Assumed, table.Assumptions()...)
		result.Routes, result.Ignored = result.Routes+len(table.Routes()), result.Ignored+set.ignored
		failed, loaded = failed || slices.ContainsFunc(problems, set.fails), loaded && invalid == nil
	}
	if len(sets) > 1 {
		result.Assumed = slices.Compact(slices.Sorted(slices.Values(result.Assumed)))
	}
	if loaded && in.cluster == "" && !in.namesInputs(args) { // so everything was seen
		unused := unusedIgnores(sets)
		result.Add("", unused)
		failed = failed || slices.ContainsFunc(unused, sets[0].fails)
	}
	if err := c.printCheck(result, loaded); err != nil {
		return err
	}
	if failed {
		return errFindings
	}
	return nil
}

// fails reports whether a problem makes check exit 1.
func (in *input) fails(p api.Problem) bool {
	levels := []api.Severity{api.SeverityError, api.SeverityWarning, api.SeverityNotice}
	return slices.Index(levels, p.Severity) <= slices.Index(levels, cmp.Or(api.Severity(in.failOn), api.SeverityError))
}

func (c *call) printCheck(result *report.Check, loaded bool) (err error) {
	if !loaded && c.format != "json" { // they may only stand in for what did not load
		result.Assumed = nil
	}
	switch c.format {
	case "json":
		return c.printJSON(result)
	case "markdown":
		_, err = io.WriteString(c.out, result.Markdown())
	case "github":
		_, err = io.WriteString(c.out, result.GitHub(gitrev.Top(".")))
	case "sarif":
		var data []byte
		if data, err = result.SARIF(gitrev.Top("."), toolVersion()); err == nil {
			_, err = c.out.Write(data)
		}
	default:
		printGroups(c.out, result.Groups())
		style := term.Plain
		if result.Count(api.SeverityNotice) == len(result.Findings) {
			style = term.Green
		}
		c.out.Break()
		c.out.Linef("%s", style.Of(result.Summary()))
		printAssumed(c.out, result.Assumed)
	}
	return err
}
