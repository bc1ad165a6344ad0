package document

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The causes of faults in files that were meant to be processed first.
const (
	templateMessage = "this is an unrendered template ({{ ... }}); render it first, for example with helm template"
	noValueMessage  = "this is what a template leaves of a missing value; set that value and render it again"
)

var (
	action   = regexp.MustCompile(`\{\{-?\s*[\w.$/("].*?\}\}|\{\{(?:-|/\*)|\{%-? *\w.*?%\}`)
	variable = regexp.MustCompile(`\$\{([A-Za-z_]\w*)(?::[-=]([^}\n]*))?\}`)

	// anyVariable also finds the forms that Expand leaves alone, such as ${NAME/./-}.
	// Only as a whole value is a variable without braces unmistakable.
	anyVariable = regexp.MustCompile(`\$\{([A-Za-z_]\w*)(?:(?::[-=\d]|[=/#%^,])[^}\n]*)?\}|^\$([A-Z]\w+)$|^\$\(([A-Z]\w+)\)$`)
)

// variableMessage names the first few variables in text.
func variableMessage(text string) string {
	var names []string
	for _, m := range anyVariable.FindAllStringSubmatch(text, 10) {
		if name := fmt.Sprintf("${%.100s}", m[1]+m[2]+m[3]); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return "this is an unexpanded " + strings.Join(names, " and ") + "; supply its value, or run envsubst first"
}

// Placeholder returns the message for a template action or variable in a value,
// or "" if it has none.
func Placeholder(text string) string {
	switch {
	case !strings.ContainsAny(text, "{$<"):
		return ""
	case strings.Contains(text, "<no value>"):
		return noValueMessage
	case action.MatchString(text):
		return templateMessage
	case anyVariable.MatchString(text):
		return variableMessage(text)
	}
	return ""
}

// unrendered blames a syntax error on a placeholder, if there is one on its line
// or a template action on a line of its own.
func unrendered(doc Chunk, at Pos) *Error {
	for line := range strings.Lines(doc.Text) {
		if doc.Start.Line == at.Line || strings.HasPrefix(strings.TrimLeft(line, space), "{{") {
			if found := action.FindStringIndex(line); found != nil {
				return &Error{doc.from(found[0]).Start, templateMessage}
			}
			if found := variable.FindStringIndex(line); found != nil && strings.ContainsAny(line[:found[0]], "{[") {
				return &Error{doc.from(found[0]).Start, variableMessage(line)} // its braces broke a flow collection
			}
		}
		doc = doc.from(len(line))
	}
	return nil
}

// Expand replaces each ${NAME} that lookup knows, and each ${NAME:-default} and
// ${NAME:=default}. It fails if that adds more than limit bytes.
func (c Chunk) Expand(lookup func(name string) (string, bool), limit int) (Chunk, error) {
	added := 0
	c.Text = variable.ReplaceAllStringFunc(c.Text, func(use string) string {
		parts := variable.FindStringSubmatch(use)
		value, ok := lookup(parts[1])
		if !ok && !strings.Contains(use, ":") || added > limit {
			return use
		}
		value = cmp.Or(value, parts[2])
		added += len(value)
		return value
	})
	if added > limit {
		return c, &Error{c.Start, "variables expand this document past the limit of " + ByteCount(limit)}
	}
	return c, nil
}
