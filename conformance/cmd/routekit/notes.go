package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/routekit/routekit/conformance/internal/report"
	"github.com/routekit/routekit/conformance/internal/term"
	"github.com/routekit/routekit/route/api"
)

// notes is what every command has to say beside its answer.
type notes struct {
	Assumed  []string      `json:"assumed,omitempty"`
	Problems []api.Problem `json:"problems,omitempty"`
}

// sortProblems orders problems by place, and drops those that were found twice.
func sortProblems(problems []api.Problem) []api.Problem {
	seen := map[string]bool{}
	problems = slices.DeleteFunc(orEmpty(slices.Clone(problems)), func(p api.Problem) bool {
		repeated := seen[p.String()]
		seen[p.String()] = true
		return repeated
	})
	slices.SortStableFunc(problems, func(a, b api.Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	return problems
}

func groupsOf(problems []api.Problem) [][]report.Finding {
	var check report.Check
	check.Add("", problems)
	return check.Groups()
}

var severityStyles = map[api.Severity]term.Style{api.SeverityError: term.Red, api.SeverityWarning: term.Yellow}

// maxRepeats is how many further places are listed for one cause.
const maxRepeats = 10

// printGroups prints "file:line:column: severity: ...", as editors read it, once for each cause.
func printGroups(p *term.Printer, groups [][]report.Finding) {
	for _, group := range groups {
		f, repeats := group[0], group[1:]
		where := f.Where()
		if where != "" {
			where += ": "
		}
		p.Linef("%s%s: %s [%s]", term.Bold.Of(where), severityStyles[f.Severity].Of(f.Severity), f.What(), term.Dim.Of(f.Code))
		for _, repeat := range repeats[:min(len(repeats), maxRepeats)] {
			p.Linef("  also %s", api.Problem{File: repeat.File, Line: repeat.Line, Column: repeat.Column, Object: repeat.Object})
		}
		if len(repeats) > maxRepeats {
			p.Linef("  and %s more; -o json lists them all", len(repeats)-maxRepeats)
		}
	}
	if slices.ContainsFunc(groups, func(g []report.Finding) bool { return strings.Contains(g[0].Message, "Kustomize's edits") }) {
		p.Linef("To apply Kustomize's edits, use -k DIR or --flux DIR.")
	}
}

// maxNotes keeps a list of notes from burying the answer.
const maxNotes = 25

func printOmitted(p *term.Printer, prefix string, total int) {
	if total > maxNotes {
		p.Linef("%sand %s more; -o json lists them all", prefix, total-maxNotes)
	}
}

// warn prints problems to standard error, ahead of the answer.
func (c *call) warn(problems []api.Problem) { c.warnOf(groupsOf(problems)) }

func (c *call) warnOf(groups [][]report.Finding) {
	printGroups(c.log, groups[:min(len(groups), maxNotes)])
	printOmitted(c.log, "", len(groups))
	if len(groups) > 0 {
		c.log.Linef("")
	}
	c.log.Flush()
}

func printAssumed(p *term.Printer, assumed []string) {
	if len(assumed) > 0 {
		p.Break()
		p.Linef("%s", term.Bold.Of("Assumed:"))
	}
	for _, line := range assumed[:min(len(assumed), maxNotes)] {
		p.Linef("  %s", line)
	}
	printOmitted(p, "  ", len(assumed))
}
