package schema

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/document"
)

// maxProblems keeps a senseless object from costing more than a sensible one.
const maxProblems = 1000

// A Report collects the problems of one object.
type Report struct {
	Root         *document.Node
	Channel      Channel
	WarnProposed bool

	Problems []api.Problem
	Failed   bool // some problem is an error

	Release Release                 // by which Root is checked
	misfits int                     // errors about what only other releases have
	warned  map[*document.Node]bool // of a merge key
}

// Errorf reports that n is invalid, unless that is known. If n holds a
// placeholder, that is named as the cause.
func (r *Report) Errorf(n *document.Node, format string, args ...any) {
	scalar := n.Kind != document.Map && n.Kind != document.List
	if n.Rejected && scalar {
		return
	}
	if cause := document.Placeholder(n.Text); cause != "" {
		format, args = "%s", []any{cause}
	}
	n.Rejected = true
	r.add(api.SeverityError, api.CodeInvalid, n, n.Place(), format, args...)
}

// KeyErrorf reports that the key of n is invalid.
func (r *Report) KeyErrorf(n *document.Node, format string, args ...any) {
	n.Rejected = true
	r.add(api.SeverityError, api.CodeInvalid, n, n.KeyPos, format, args...)
}

// Missing reports that the object n lacks a field.
func (r *Report) Missing(n *document.Node, field, format string, args ...any) {
	r.add(api.SeverityError, api.CodeInvalid, &document.Node{Key: field, Parent: n}, n.Place(), format, args...)
}

// Warnf reports that n may not have the effect that its author meant.
func (r *Report) Warnf(n *document.Node, format string, args ...any) {
	r.add(api.SeverityWarning, api.CodeIgnored, n, n.Place(), format, args...)
}

// Needs reports whether the channel has n, which the channel since introduced
// and which messages call what. If not, it reports an error.
func (r *Report) Needs(since Channel, n *document.Node, at document.Pos, what string) bool {
	const proposal = "%s is not in any released CRD of Gateway API, so a cluster would drop or reject it"
	switch {
	case since == Proposed && r.WarnProposed:
		r.add(api.SeverityWarning, api.CodeProposed, n, at, proposal+"; run routekit pack before you apply it", what)
	case since <= r.Channel:
	case since == Proposed:
		r.add(api.SeverityError, api.CodeInvalid, n, at, proposal+"; it needs the proposed channel", what)
	default:
		r.add(api.SeverityError, api.CodeInvalid, n, at, "%s is not in the %s channel; it needs the %s channel", what, r.Channel, since)
	}
	return since <= r.Channel
}

func (r *Report) add(severity api.Severity, code api.Code, n *document.Node, at document.Pos, format string, args ...any) {
	firstError := severity == api.SeverityError && !r.Failed
	r.Failed = r.Failed || firstError
	if len(r.Problems) > maxProblems && !firstError {
		return
	}
	if len(r.Problems) == maxProblems {
		format += " (further problems of this object are left out)"
	}
	p := api.Problem{
		Severity: severity, Code: code, Message: fmt.Sprintf(format, args...),
		Line: int(at.Line), Column: int(at.Column), Field: n.Path(r.Root),
	}
	if rest, ok := strings.CutPrefix(p.Field, "spec.rules["); ok {
		index, _, _ := strings.Cut(rest, "]")
		if rule, err := strconv.Atoi(index); err == nil {
			p.Rule = &rule
		}
	}
	r.Problems = append(r.Problems, p)
}

// full reports whether further problems would be left out.
func (r *Report) full() bool { return r.Failed && len(r.Problems) > maxProblems }

// Sound reports whether n was written so that it can be read, and says why not.
// Once the report is full nothing is worth reading.
func (r *Report) Sound(n *document.Node) bool {
	switch {
	case r.full():
		return false
	case n.Repeated:
		r.KeyErrorf(n, "this key is repeated; %s", repeatHint(n))
		return false
	case n.Kind == document.Faulty:
		r.Errorf(n, "%s", n.Text)
		return false
	case n.Overrides && !r.warned[n]:
		if r.warned == nil {
			r.warned = make(map[*document.Node]bool)
		}
		r.warned[n] = true
		r.Warnf(n, "kubectl lets the later << replace this value, but YAML and routekit do not; put << first")
	}
	return true
}

func repeatHint(n *document.Node) string {
	switch {
	case n.Key == "apiVersion" || n.Key == "kind" && n.Parent.Has("apiVersion"):
		return `is a "---" between two objects missing?`
	case n.Parent.Parent != nil && n.Parent.Parent.Kind == document.List:
		return `remove one, or start a new item with "-"`
	}
	return "remove one"
}

// Int returns the value of a whole number, and warns if a leading zero changes it.
func (r *Report) Int(n *document.Node) (int64, bool) {
	value, ok := n.Int()
	if decimal, err := strconv.ParseInt(strings.ReplaceAll(n.Text, "_", ""), 10, 64); ok && err == nil && decimal != value {
		r.Warnf(n, "a leading 0 makes a number octal, so this is read as %d", value)
	}
	return value, ok
}

// Mismatch reports that n is not of the wanted kind. It shows nothing of n's
// value, which may be a Secret's.
func (r *Report) Mismatch(n *document.Node, want document.Kind) {
	r.Errorf(n, "%s", MismatchMessage(n, want))
}

// MismatchMessage says that n is not of the wanted kind, and how to mend that.
func MismatchMessage(n *document.Node, want document.Kind) string {
	hint := ""
	_, notNumber := strconv.ParseFloat(n.Text, 64)
	switch {
	case want == document.String && n.Kind == document.Bool:
		return "must be a string, but YAML reads true, false, yes, no, on, off, y and n as booleans; put it in quotes"
	case want == document.String && n.Kind == document.Number:
		hint = "; put it in quotes"
	case want == document.Number && n.Kind == document.Number:
		return "must be a whole number"
	case want == document.Number && n.Kind == document.String && notNumber == nil,
		want == document.Bool && n.Kind == document.String && (n.Text == "true" || n.Text == "false"):
		hint = "; remove the quotes"
	case want == document.List:
		hint = `; start each item with "- "`
	case want == document.Map && n.Kind == document.List:
		hint = `; remove the "- "`
	case want == document.Map && n.Kind == document.String && strings.Contains(n.Text, ":"):
		hint = "; is the space after a colon missing?"
	}
	return fmt.Sprintf("must be %s, not %s%s", want, n.Kind, hint)
}
