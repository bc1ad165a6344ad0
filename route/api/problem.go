package api

import (
	"strconv"
	"strings"
	"unicode"
)

// A Severity says whether a [Problem] must be mended.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityNotice  Severity = "notice" // nothing is known to be wrong, but something was not checked
)

// A Code classifies a [Problem]. More codes may be added.
type Code string

// The codes.
const (
	CodeInvalid      Code = "Invalid"      // a manifest does not load
	CodeCondition    Code = "Condition"    // a status condition reports a fault
	CodeProposed     Code = "Proposed"     // a cluster would drop or reject a field
	CodeIgnored      Code = "Ignored"      // something was read but has no effect
	CodeNoRoutes     Code = "NoRoutes"     // the input holds no route
	CodeShadowed     Code = "Shadowed"     // a rule can never win
	CodeRedirectLoop Code = "RedirectLoop" // redirects come back to their start
	CodeMisnamed     Code = "Misnamed"     // a missing object is close to one in the input
	CodeNoTarget     Code = "NoTarget"     // a policy's target is missing
	CodeNoPreflight  Code = "NoPreflight"  // no preflight can reach a CORS filter
	CodeQueryInPath  Code = "QueryInPath"  // a rewritten path holds a "?"
	CodeUnportable   Code = "Unportable"   // other gateways route some traffic otherwise
	CodeUnchecked    Code = "Unchecked"    // something may route traffic, but was not checked
)

// A Problem is a finding about the input. The fields after Message are set
// where they are known. In a problem of loading, Message starts with Field, so
// that it can be shown alone.
type Problem struct {
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	Message  string   `json:"message"`
	Object   string   `json:"object,omitempty"` // as by [Key.String]
	Rule     *int     `json:"rule,omitempty"`   // an index into spec.rules
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	Column   int      `json:"column,omitempty"`
	Field    string   `json:"field,omitempty"` // such as "spec.rules[0].matches"
}

// String returns "file:line:column: object: field: message" without the unknown
// parts. Control characters are escaped, so it is one line and safe to print.
func (p Problem) String() string {
	place := p.File
	if p.Line > 0 {
		place += ":" + strconv.Itoa(p.Line)
		if p.Column > 0 {
			place += ":" + strconv.Itoa(p.Column)
		}
	}
	message := p.Message
	if p.Field != "" && !strings.HasPrefix(message, p.Field+": ") {
		message = p.Field + ": " + message
	}
	var b strings.Builder
	for _, part := range []string{strings.TrimPrefix(place, ":"), p.Object, message} {
		if part != "" && b.Len() > 0 {
			b.WriteString(": ")
		}
		for _, r := range part {
			if unicode.IsGraphic(r) {
				b.WriteRune(r)
			} else {
				b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
			}
		}
	}
	return b.String()
}

// Problems is the error for manifests that were read but are not valid.
type Problems []Problem

// Error returns the problems, one a line.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}
