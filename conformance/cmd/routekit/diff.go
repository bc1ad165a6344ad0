package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/routekit/routekit/conformance/internal/repo"
	"github.com/routekit/routekit/conformance/internal/report"
	"github.com/routekit/routekit/conformance/internal/term"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze"
)

var diffCommand = &command{
	name: "diff", args: "OLD NEW",
	summary: "Show the requests whose outcome a change affects",
	about: `OLD and NEW are each a file, a folder or -. What -f names is added to both.
With --base, the inputs are compared with themselves at a Git revision. Two -k, or
two --flux, and no arguments are compared with each other.

Each request shown was run through both tables, and stands for all that go the
same way. Settings and policies, which no request shows, come with their old and
new values. Exit 1 means that there are changes.`,
	examples: `routekit diff old/ new/
routekit diff --base main -k overlays/prod
routekit diff --base origin/main -o markdown
git show main:route.yaml | routekit diff - route.yaml -f gateway.yaml`,
	formats: []string{"markdown"},
	setUp: func(c *call, flags *flagSet) func([]string) error {
		var base string
		flags.add("base", "REV", "compare the working tree with this Git revision", func(s string) error {
			if base = s; s == "" {
				return errors.New("want a branch, a tag or a commit")
			}
			return nil
		})
		in := newFileInput(c, flags)
		return func(args []string) error { return c.diff(in, base, args) }
	},
}

// A comparison is the answer of the diff command for one cluster.
type comparison struct {
	Cluster string `json:"cluster,omitempty"`
	analyze.Report
	notes

	before, after *route.Table
}

func (c *call) diff(in *input, base string, args []string) error {
	pairs, err := in.pairs(base, args)
	if err != nil {
		return err
	}
	var all []*comparison
	for _, p := range pairs {
		all = append(all, c.compare(p))
	}
	if err := c.printComparisons(all, in.cluster == "" && all[0].Cluster != ""); err != nil {
		return err
	}
	if slices.ContainsFunc(all, (*comparison).hasChanges) {
		return errFindings
	}
	return nil
}

func (c *call) compare(p pair) *comparison {
	defer term.Progress(c.stderr, func() string { return "comparing" })()
	before, after := p.old.table, p.new.table
	x := &comparison{Cluster: p.new.cluster, Report: analyze.Review(p.old.analyzed(before), p.new.analyzed(after)), before: before, after: after}
	x.Changes = orEmpty(x.Changes)
	for _, key := range repo.ChangedUnchecked(p.old.manifests, p.new.manifests) {
		x.Undecided = append(x.Undecided, analyze.Undecided{Object: key.String(), Reason: "its routes have changed, and they are not Gateway API manifests"})
	}
	x.Assumed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.Assumptions(), after.Assumptions()))))
	x.Problems = p.new.problems(after.Problems()) // only those of NEW can still be acted on
	return x
}

func (x *comparison) hasChanges() bool { return x.count() > 0 }

func (x *comparison) count() int { return len(x.Changes) + len(x.Edits) }

func (x *comparison) summary() string {
	switch {
	case len(x.Undecided) > 0:
		return fmt.Sprintf("%s found, %d undecided.", plural(x.count(), "change"), len(x.Undecided))
	case x.hasChanges():
		return plural(x.count(), "change") + "."
	}
	return "No changes."
}

// print prints what differs. Markdown shows the same text.
func (x *comparison) print(out *term.Printer) {
	d := differ{out, x.before, x.after}
	guards := 0
	for guards < len(x.Edits) && x.Edits[guards].Guard {
		guards++
	}
	d.printEdits(x.Edits[:guards])
	d.printChanges(x.Changes)
	d.printEdits(x.Edits[guards:])
	d.printUndecided(x.Undecided)
}

func (c *call) printComparisons(all []*comparison, byCluster bool) error {
	switch {
	case c.format == "json" && byCluster:
		return c.printJSON(map[string][]*comparison{"clusters": all})
	case c.format == "json":
		return c.printJSON(all[0])
	}
	var problems report.Check
	for _, x := range all {
		problems.Add(x.Cluster, x.Problems)
	}
	c.warnOf(problems.Groups())
	if c.format == "markdown" {
		var diffs []report.Diff
		for _, x := range all {
			var text strings.Builder
			out := term.NewPrinter(&text)
			x.print(out)
			out.Flush()
			diffs = append(diffs, report.Diff{Cluster: x.Cluster, Summary: x.summary(), Text: text.String()})
		}
		_, err := io.WriteString(c.out, report.DiffMarkdown(diffs))
		return err
	}
	for _, x := range all {
		if byCluster {
			c.out.Break()
			c.out.Linef("%s", term.Bold.Of("Cluster "+x.Cluster))
		}
		x.print(c.out)
		style := term.Plain
		if !x.hasChanges() && len(x.Undecided) == 0 {
			style = term.Green
		}
		c.out.Break()
		c.out.Linef("%s", style.Of(x.summary()))
		printAssumed(c.out, x.Assumed)
	}
	return nil
}
