package spec

import (
	"fmt"
	"strconv"

	"github.com/routekit/routekit/route/api"
)

// An annotation makes HTTPRoutes redirect plain HTTP to HTTPS. It may stand on a
// Gateway, a ListenerSet or a route, and the one nearest to the route counts.

const forceHTTPSAnnotation = "ingress.kubernetes.io/force-ssl-redirect"

// A Toggle is on, off, or left to the parent, which is its zero value.
type Toggle struct {
	set, on bool
}

// Or returns the toggle's setting, or inherited if it has none.
func (t Toggle) Or(inherited bool) bool {
	return t.on || !t.set && inherited
}

// ForceHTTPS reads the annotation of an object. A bad value counts as none.
func ForceHTTPS(object api.Object) (Toggle, error) {
	value, ok := object.Meta().Annotations[forceHTTPSAnnotation]
	if !ok {
		return Toggle{}, nil
	}
	on, err := strconv.ParseBool(value)
	if err != nil {
		return Toggle{}, fmt.Errorf(`the annotation %s is %q, not "true" or "false"`, forceHTTPSAnnotation, value)
	}
	return Toggle{set: true, on: on}, nil
}
