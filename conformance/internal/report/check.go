package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
)

// A Code describes one of the codes of problems.
type Code struct {
	Name     api.Code
	Severity api.Severity
	Meaning  string
}

// Codes lists all that check can report.
var Codes = []Code{
	{api.CodeInvalid, api.SeverityError, "a manifest does not load"},
	{api.CodeCondition, api.SeverityError, "an object's status would report a fault"},
	{api.CodeProposed, api.SeverityWarning, "a cluster would drop or reject a field (without --channel)"},
	{api.CodeIgnored, api.SeverityWarning, "something is read but has no effect"},
	{api.CodeNoRoutes, api.SeverityWarning, "the input holds no route"},
	{api.CodeShadowed, api.SeverityWarning, "a rule can never win"},
	{api.CodeRedirectLoop, api.SeverityWarning, "redirects come back to their start"},
	{api.CodeMisnamed, api.SeverityWarning, "a missing object is close to one in the input"},
	{api.CodeNoTarget, api.SeverityWarning, "a policy's target is missing"},
	{api.CodeNoPreflight, api.SeverityWarning, "no preflight can reach a CORS filter"},
	{api.CodeQueryInPath, api.SeverityWarning, `a rewritten path holds a "?"`},
	{api.CodeUnportable, api.SeverityWarning, "other gateways route some traffic otherwise"},
	{api.CodeUnchecked, api.SeverityNotice, "something may route traffic, but was not checked"},
}

// A Finding is a problem, and the clusters that have it if they have names.
type Finding struct {
	api.Problem
	Clusters []string `json:"clusters,omitempty"`
}

// Where returns "file:line:column", as far as that is known.
func (f Finding) Where() string {
	return api.Problem{File: f.File, Line: f.Line, Column: f.Column}.String()
}

// What returns the rest, on one line and without control characters.
func (f Finding) What() string {
	p := api.Problem{Object: f.Object, Field: f.Field, Message: f.Message}
	if len(f.Clusters) > 0 {
		p.Message += " (in " + strings.Join(f.Clusters, ", ") + ")"
	}
	return p.String()
}

// A Check is the result of checking one cluster or several.
type Check struct {
	Findings []Finding `json:"problems"`
	Assumed  []string  `json:"assumed,omitempty"`
	Ignored  int       `json:"ignored,omitempty"` // problems that the configuration hides
	Routes   int       `json:"-"`
}

// Add adds the problems of a cluster, whose name may be empty. Findings are kept
// in order of place, and each only once.
func (c *Check) Add(cluster string, problems []api.Problem) {
	index := map[string]int{}
	for i, f := range c.Findings {
		index[f.String()] = i
	}
	for _, p := range problems {
		i, seen := index[p.String()]
		if !seen {
			i, index[p.String()] = len(c.Findings), len(c.Findings)
			c.Findings = append(c.Findings, Finding{Problem: p})
		}
		if f := &c.Findings[i]; cluster != "" && !slices.Contains(f.Clusters, cluster) {
			f.Clusters = append(f.Clusters, cluster)
		}
	}
	slices.SortStableFunc(c.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
}

// Count returns how many findings have a severity.
func (c *Check) Count(severity api.Severity) (n int) {
	for _, f := range c.Findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// Summary returns a sentence such as "1 error, 0 warnings."
func (c *Check) Summary() string {
	faults, warnings, notices := c.Count(api.SeverityError), c.Count(api.SeverityWarning), c.Count(api.SeverityNotice)
	s := Plural(faults, "error") + ", " + Plural(warnings, "warning")
	if faults+warnings == 0 {
		s = "No problems in " + Plural(c.Routes, "route")
	}
	if notices > 0 {
		s += ", " + Plural(notices, "notice")
	}
	if c.Ignored > 0 {
		s += fmt.Sprintf(", %d ignored", c.Ignored)
	}
	return s + "."
}

// Plural returns "1 route" or "2 routes".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// Groups gathers the findings that have one cause: those whose message is the
// same but for list indexes. Groups come in the order of their first findings.
func (c *Check) Groups() (groups [][]Finding) {
	index := map[string]int{}
	for _, f := range c.Findings {
		cause := fmt.Sprint(f.Severity, f.Code, f.Clusters, listIndex.ReplaceAllString(f.Message, "[]"))
		if _, seen := index[cause]; !seen {
			index[cause], groups = len(groups), append(groups, nil)
		}
		groups[index[cause]] = append(groups[index[cause]], f)
	}
	return groups
}
