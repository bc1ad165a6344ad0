package manifest

// The first release skipped some kinds that now have a type. Input that loaded then
// must still load, so a fault in such an object is only a warning. Leaving one out is
// safe: a Knative Service then has no routes, and a trust bundle vouches for nobody.

import (
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/schema"
)

// wasSkipped reports whether object is of such a kind.
func wasSkipped(object api.Object) bool {
	switch object.(type) {
	case *api.KnativeService, *api.ClusterTrustBundle:
		return true
	}
	return false
}

// forgive turns the errors of r into warnings.
func forgive(r *schema.Report) {
	for i, p := range r.Problems {
		if p.Severity == api.SeverityError {
			r.Problems[i] = asSkipped(p)
		}
	}
	r.Failed = false
}

// asSkipped returns an error as a warning that its object is left out.
func asSkipped(p api.Problem) api.Problem {
	p.Severity, p.Code, p.Message = api.SeverityWarning, api.CodeIgnored, p.Message+" (the object is skipped)"
	return p
}
