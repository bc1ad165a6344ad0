package store

import (
	"fmt"
	"slices"
	"strings"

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

// Limits say how far assumptions go, if there are any.
type Limits struct {
	UnknownKinds bool     // assume that what other implementations know works
	Required     []string // the kinds of which nothing is assumed
}

// MayAssume reports whether tasks may take anything about an object for granted.
func (r *Reader) MayAssume(key api.Key) bool {
	isKind := func(kind string) bool { return strings.EqualFold(kind, key.Kind) }
	return r.store.assumeMissing && !slices.ContainsFunc(r.store.Limits.Required, isKind)
}

// AssumesUnknownKinds reports whether tasks may take it that vendors' kinds work.
func (r *Reader) AssumesUnknownKinds() bool {
	return r.store.assumeMissing && r.store.Limits.UnknownKinds
}

// AssumesBackendKind reports whether a backend of an unknown kind may be taken to work.
func (r *Reader) AssumesBackendKind(key api.Key) bool {
	return r.AssumesUnknownKinds() && spec.IsForeignBackend(spec.KindOf(key)) && r.MayAssume(key)
}

// AssumesMissing reports whether tasks may take missing objects for granted.
func (r *Reader) AssumesMissing() bool { return r.store.assumeMissing }

// Assume reports whether the task may take a claim about an object for granted.
// If so, it notes the claim, which continues the object's key to a sentence.
func (r *Reader) Assume(key api.Key, claim string) bool {
	may := r.MayAssume(key)
	if may {
		r.Inherit(key.String() + " " + claim)
	}
	return may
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
