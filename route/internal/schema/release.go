package schema

// Releases of Gateway API differ in a few fields, defaults and rules. A schema
// describes the oldest release and marks what each later one changed. This file
// holds those marks, and finds the release that an object is written for.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/document"
)

// A Release is a minor version of Gateway API v1: 7 stands for v1.7.
type Release int

// AnyRelease stands for whichever release accepts an object.
const AnyRelease Release = 0

// releases lists the releases that the schemas describe, the oldest first, each
// with the patch whose CRDs they follow.
var releases = []struct {
	Release
	patch string
}{
	{6, "v1.6.3"},
	{7, "v1.7.1"},
}

func (r Release) String() string { return fmt.Sprintf("v1.%d", int(r)) }

// ParseRelease reads the likes of "1.7" and "v1.7.1", and "" for [AnyRelease].
func ParseRelease(name string) (Release, error) {
	if name == "" {
		return AnyRelease, nil
	}
	var known []string
	for _, r := range releases {
		if full := "v" + strings.TrimPrefix(name, "v"); full == r.String() || full == r.patch {
			return r.Release, nil
		}
		known = append(known, strings.TrimPrefix(r.String(), "v"))
	}
	return 0, fmt.Errorf("unknown version %q of Gateway API: want %s", name, strings.Join(known, " or "))
}

// A lifetime says which releases have a field, a value or a kind.
type lifetime struct {
	added, removed Release // zero if it has always been there, or still is
	elsewhere      string  // its spelling in the releases that lack it
}

func (l lifetime) covers(r Release) bool {
	return l.added <= r && (l.removed == 0 || r < l.removed)
}

// Added keeps a field or a resource out of the releases before the given one.
func (s Schema) Added(r Release) Schema {
	s.added = r
	return s
}

// Removed keeps a field out of the given release and the later ones.
func (s Schema) Removed(r Release) Schema {
	s.removed = r
	return s
}

// Elsewhere says how a field is spelled in the releases that lack it.
func (s Schema) Elsewhere(spelling string) Schema {
	s.elsewhere = spelling
	return s
}

// OrAdded adds values to an enumeration, from the given release on.
func (s Schema) OrAdded(r Release, values ...string) Schema {
	s = s.Or(Standard, values...)
	for i := len(s.enum) - len(values); i < len(s.enum); i++ {
		s.enum[i].added = r
	}
	return s
}

// Becomes gives a field another schema from the given release on. Methods that
// are called after it change only the earlier schema.
func (s Schema) Becomes(r Release, next Schema) Schema {
	s.changed, s.next = r, &next
	return s
}

// NewIn returns a rule that only holds from the given release on.
func NewIn(release Release, rule Rule) Rule {
	return func(r *Report, n *document.Node) {
		if r.Release >= release {
			rule(r, n)
		}
	}
}

// in returns the schema that a field has in a release.
func (s *Schema) in(r Release) *Schema {
	for s != nil && s.next != nil && r >= s.changed {
		s = s.next
	}
	return s
}

// namesIn returns the names of the fields that an object has in a release.
func (s *Schema) namesIn(r Release) []string {
	return slices.DeleteFunc(slices.Clone(s.names), func(name string) bool { return !s.fields[name].covers(r) })
}

// oldestFor returns the oldest release that has every field in n.
func (s *Schema) oldestFor(n *document.Node) Release {
	oldest := max(releases[0].Release, s.added)
	for _, item := range n.Items {
		if part := cmp.Or(s.item, s.fields[item.Key]); part != nil {
			oldest = max(oldest, part.oldestFor(item))
		}
	}
	return oldest
}

// has reports whether the report's release has n, which messages call what. If
// not, it reports an error.
func (r *Report) has(l lifetime, n *document.Node, at document.Pos, what string) bool {
	if l.covers(r.Release) {
		return true
	}
	advice := fmt.Sprintf("it needs %s", l.added)
	if r.Release >= l.added {
		advice = fmt.Sprintf("%s had it", l.removed-1)
	}
	if l.elsewhere != "" {
		advice += fmt.Sprintf(", and %s spells it %s", r.Release, l.elsewhere)
	}
	n.Rejected = true
	r.misfits++
	r.add(api.SeverityError, api.CodeInvalid, n, at, "%s is not in Gateway API %s; %s", what, r.Release, advice)
	return false
}

// Check adds the defaults that the root of r lacks and reports what is wrong
// with it, by the wanted release. For [AnyRelease] that is the oldest one that
// accepts the object or, if none does, the one that comes nearest.
func (s *Schema) Check(r *Report, wanted Release) {
	before := *r
	var refusals []Report
	accepts := func(release Release) bool {
		if refusals != nil {
			r.Root.Reset()
		}
		*r = before
		r.Release, r.Problems, r.warned = release, slices.Clip(r.Problems), maps.Clone(r.warned)
		if kind := cmp.Or(r.Root.Get("kind"), r.Root); r.has(s.lifetime, kind, kind.Pos, "this kind") {
			s.check(r, r.Root, nil)
		}
		return !r.Failed
	}
	allowed := func(release Release) bool { return wanted == AnyRelease || wanted == release }
	for _, each := range releases {
		if allowed(each.Release) {
			if accepts(each.Release) {
				return
			}
			refusals = append(refusals, *r)
		}
	}
	nearest := slices.MinFunc(refusals, func(a, b Report) int {
		return cmp.Or(a.misfits-b.misfits, len(a.errorFields())-len(b.errorFields()), int(b.Release-a.Release))
	})
	verdicts := refusals
	for _, each := range releases {
		if !allowed(each.Release) {
			accepts(each.Release)
			verdicts = append(verdicts, *r)
		}
	}
	*r = nearest
	r.contrast(verdicts, wanted == AnyRelease)
}

// contrast names the release in each error that another release would not raise.
// If that one was allowed too, the error also says why it is no way out.
func (r *Report) contrast(verdicts []Report, allowed bool) {
	ours := r.errorFields()
	noted := make([]bool, len(r.Problems))
	for _, other := range verdicts {
		theirs := other.errorFields()
		obstacle := slices.IndexFunc(other.Problems, func(p api.Problem) bool { return isError(p) && !ours[p.Field] })
		for i := range r.Problems {
			p := &r.Problems[i]
			switch {
			case noted[i] || !isError(*p) || liesIn(p.Field, theirs) || other.full() || other.misfits > 0 && theirs["kind"]:
				continue
			case allowed && obstacle >= 0:
				p.Message += fmt.Sprintf(" (Gateway API %s allows this, but not %s)", other.Release, other.Problems[obstacle].Field)
			case !strings.Contains(p.Message, "Gateway API "+r.Release.String()):
				p.Message += fmt.Sprintf(" (a rule of Gateway API %s)", r.Release)
			}
			noted[i] = true
		}
	}
}

func isError(p api.Problem) bool { return p.Severity == api.SeverityError }

// errorFields returns the paths of the fields that have an error.
func (r *Report) errorFields() map[string]bool {
	fields := make(map[string]bool)
	for _, p := range r.Problems {
		if isError(p) {
			fields[p.Field] = true
		}
	}
	return fields
}

// liesIn reports whether a path is one of fields, or leads through one.
func liesIn(path string, fields map[string]bool) bool {
	for !fields[path] {
		i := strings.LastIndexAny(path, ".[")
		if i < 0 {
			return false
		}
		path = path[:i]
	}
	return true
}
