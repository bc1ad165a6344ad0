// This file writes Markdown. All text from the input goes into code spans and
// code blocks, the only places where GitHub and GitLab make nothing of it.

package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/routekit/routekit/conformance/internal/safe"
	"github.com/routekit/routekit/route/api"
)

const (
	maxComment = 15_000 // bytes, so that a check and a diff fit well into GitHub's 65,536 characters
	maxText    = 500    // characters of one message or line
	maxRepeats = 3      // further places that are listed for one cause
)

// Markdown returns a comment, with errors first.
func (c *Check) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "### routekit check: %s\n", strings.TrimSuffix(c.Summary(), "."))
	groups := c.Groups()
	order := []api.Severity{api.SeverityError, api.SeverityWarning, api.SeverityNotice}
	slices.SortStableFunc(groups, func(a, b []Finding) int {
		return slices.Index(order, a[0].Severity) - slices.Index(order, b[0].Severity)
	})
	if len(groups) > 0 {
		b.WriteString("\n")
	}
	left := len(c.Findings)
	for _, group := range groups {
		item := markdownItem(group)
		if b.Len()+len(item) > maxComment && left < len(c.Findings) {
			fmt.Fprintf(&b, "\n%d more are left out. `routekit check` lists them all.\n", left)
			break
		}
		b.WriteString(item)
		left -= len(group)
	}
	if len(c.Assumed) > 0 {
		fmt.Fprintf(&b, "\nThis rests on %s about what is not in the input.\n", Plural(len(c.Assumed), "assumption"))
	}
	return b.String()
}

func markdownItem(group []Finding) string {
	f := group[0]
	item := fmt.Sprintf("- **%s** (%s)", f.Severity, f.Code)
	if f.File != "" {
		item += " at " + span(f.Where())
	}
	item += ": " + span(f.What()) + "\n"
	var places []string
	for _, repeat := range group[1:min(len(group), 1+maxRepeats)] {
		places = append(places, span(repeat.Where()))
	}
	if more := len(group) - 1 - maxRepeats; more > 0 {
		places = append(places, fmt.Sprintf("and %d more", more))
	}
	if places != nil {
		item += "  - also at " + strings.Join(places, ", ") + "\n"
	}
	return item
}

// A Diff is the comparison of one cluster, whose name may be empty.
type Diff struct {
	Cluster string
	Summary string // in our own words
	Text    string // as for a terminal, the most important first
}

var signed = regexp.MustCompile(`^( +)([-+]) `)

// DiffMarkdown returns a comment, in which each cluster gets an equal share of the room.
func DiffMarkdown(diffs []Diff) string {
	var sections []string
	for _, d := range diffs {
		title := "### routekit diff"
		if d.Cluster != "" {
			title += " of " + span(d.Cluster)
		}
		section := title + ": " + strings.TrimSuffix(d.Summary, ".") + "\n"
		lines := slices.Collect(strings.Lines(strings.Trim(d.Text, "\n")))
		block := ""
		for len(lines) > 0 && len(block) < maxComment/len(diffs) {
			// A diff block has colour where the sign comes first.
			block += signed.ReplaceAllString(inert(strings.TrimSuffix(lines[0], "\n")), "$2$1 ") + "\n"
			lines = lines[1:]
		}
		if fence := fenceFor(block, 3); block != "" {
			section += "\n" + fence + "diff\n" + block + fence + "\n"
		}
		if len(lines) > 0 {
			section += fmt.Sprintf("\n%d more lines are left out. `routekit diff` prints them all.\n", len(lines))
		}
		sections = append(sections, section)
	}
	return strings.Join(sections, "\n")
}

func span(text string) string {
	text = inert(text)
	fence := fenceFor(text, 1)
	if strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	return fence + text + fence
}

// fenceFor returns more backticks than text has in a row.
func fenceFor(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

// inert returns a short line that is no command to a CI runner, should the
// comment be printed to its log.
func inert(text string) string {
	if runes := []rune(safe.Line(text)); len(runes) > maxText {
		text = string(runes[:maxText]) + "..."
	} else {
		text = string(runes)
	}
	return safe.NoCommand(text)
}
