package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/routekit/routekit/conformance/internal/term"
	"github.com/routekit/routekit/route/api"
)

// notes is what every command has to say beside its answer.
type notes struct {
	Assumed  []string      `json:"assumed,omitempty"`
	Problems []api.Problem `json:"problems,omitempty"`
}

type problemsJSON struct {
	Problems []api.Problem `json:"problems"`
	Assumed  []string      `json:"assumed,omitempty"`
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

// printProblems prints "file:line:column: severity: ...", as editors read it.
func printProblems(p *term.Printer, problems []api.Problem) {
	for _, problem := range problems {
		style := term.Yellow
		if problem.Severity == api.SeverityError {
			style = term.Red
		}
		where := api.Problem{File: problem.File, Line: problem.Line, Column: problem.Column}.String()
		if where != "" {
			where += ": "
		}
		what := api.Problem{Object: problem.Object, Field: problem.Field, Message: problem.Message}
		p.Linef("%s%s: %s [%s]", term.Bold.Of(where), style.Of(problem.Severity), what, term.Dim.Of(problem.Code))
	}
	if slices.ContainsFunc(problems, func(p api.Problem) bool { return strings.Contains(p.Message, "unexpanded ${") }) {
		p.Linef("To supply values, use --var NAME=VALUE or --env.")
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
func (c *call) warn(problems []api.Problem) {
	printProblems(c.log, problems[:min(len(problems), maxNotes)])
	printOmitted(c.log, "", len(problems))
	if len(problems) > 0 {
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
