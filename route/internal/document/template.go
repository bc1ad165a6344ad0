package document

import (
	"cmp"
	"regexp"
	"strings"
)

// The causes of faults in files that were meant to be processed first.
const (
	templateMessage = "this is an unrendered template ({{ ... }}); render it first, for example with helm template"
	variableMessage = "this is an unexpanded ${VARIABLE}; supply its value, or run envsubst first"
	noValueMessage  = "this is what a template leaves of a missing value; set that value and render it again"
)

var (
	action   = regexp.MustCompile(`\{\{-?\s*[\w.$/("].*?\}\}|\{\{(?:-|/\*)|\{%-? *\w.*?%\}`)
	variable = regexp.MustCompile(`\$\{([A-Za-z_]\w*)(?::[-=]([^}\n]*))?\}`)

	// Only as a whole value is a variable without braces unmistakable.
	bareVariable = regexp.MustCompile(`^\$(?:[A-Z]\w+|\([A-Z]\w+\))$`)
)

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
	case variable.MatchString(text), bareVariable.MatchString(text):
		return variableMessage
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
				return &Error{doc.from(found[0]).Start, variableMessage} // its braces broke a flow collection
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
