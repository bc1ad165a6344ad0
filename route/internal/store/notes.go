package store

import (
	"fmt"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
)

// Notes hold what a task has to say beside a status.
type Notes struct {
	Assumed  []Assumption
	Warnings []api.Problem
}

// An Assumption is something that a task took for granted.
type Assumption struct {
	Rule int // or status.NoRule
	Text string
}

// AssumesMissing reports whether tasks may take missing objects for granted.
func (r *Reader) AssumesMissing() bool { return r.store.assumeMissing }

// Assume reports whether the task may take a claim about an object for granted.
// If so, it notes the claim, which continues the object's key to a sentence.
func (r *Reader) Assume(key api.Key, claim string) bool {
	if r.store.assumeMissing {
		r.Inherit(key.String() + " " + claim)
	}
	return r.store.assumeMissing
}

// Inherit notes assumptions that another task made, and that this one builds on.
func (r *Reader) Inherit(assumed ...string) {
	for _, text := range assumed {
		r.Notes.Assumed = append(r.Notes.Assumed, Assumption{r.Rule, text})
	}
}

// AssumedSince returns the task's assumptions after the first n.
func (r *Reader) AssumedSince(n int) (texts []string) {
	for _, a := range r.Notes.Assumed[n:] {
		texts = append(texts, a.Text)
	}
	return texts
}

// Warn notes a part of an object that has no effect, or not the expected one.
func (r *Reader) Warn(object api.Object, format string, args ...any) {
	p := status.ProblemAt(object, r.Rule)
	p.Severity, p.Code, p.Message = api.SeverityWarning, api.CodeIgnored, fmt.Sprintf(format, args...)
	r.Notes.Warnings = append(r.Notes.Warnings, p)
}

// ForceHTTPS is [spec.ForceHTTPS], with a warning in place of the error.
func (r *Reader) ForceHTTPS(object api.Object) spec.Toggle {
	toggle, err := spec.ForceHTTPS(object)
	if err != nil {
		r.Warn(object, "%v", err)
	}
	return toggle
}
