package route

import (
	"strconv"

	"github.com/routekit/routekit/route/api"
)

// forceTLSAnnotation redirects plain HTTP to HTTPS.
const forceTLSAnnotation = "ingress.kubernetes.io/force-ssl-redirect"

// A toggle is on, off, or left to the parent.
type toggle struct {
	set, on bool
}

func (t toggle) or(inherited bool) bool {
	return t.on || !t.set && inherited
}

func (j *job) forceTLS(object api.Object) toggle {
	value, ok := object.Meta().Annotations[forceTLSAnnotation]
	if !ok {
		return toggle{}
	}
	on, err := strconv.ParseBool(value)
	if err != nil {
		j.warn(object, `the annotation %s is %q, not "true" or "false"`, forceTLSAnnotation, value)
	}
	return toggle{set: err == nil, on: on}
}

// ForcesHTTPS reports whether the annotation force-ssl-redirect makes the rules
// of a route answer plain HTTP on this listener with a redirect.
func (l *Listener) ForcesHTTPS(r *Route) bool {
	return l != nil && r != nil && r.forceTLS.or(l.forceTLS) && r.Kind == httpRoute && l.Protocol == "HTTP"
}
