package zone

import (
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

// prefixes are those of external-dns's annotations. The first wins.
var prefixes = []string{"external-dns.kubernetes.io/", "external-dns.alpha.kubernetes.io/"}

// annotation returns the value of an annotation under either prefix, or "".
func annotation(o api.Object, name string) string {
	for _, prefix := range prefixes {
		if v := strings.TrimSpace(o.Meta().Annotations[prefix+name]); v != "" {
			return v
		}
	}
	return ""
}

// list returns the items of a comma-separated annotation.
func list(o api.Object, name string) []string {
	var items []string
	for item := range strings.SplitSeq(annotation(o, name), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// foreign reports whether o is left to another DNS controller.
func foreign(o api.Object) bool {
	for _, prefix := range prefixes {
		if v, ok := o.Meta().Annotations[prefix+"controller"]; ok {
			return v != "dns-controller"
		}
	}
	return false
}

var strategies = []target.DNSStrategy{target.RoutePreferred, target.RouteOnly, target.GatewayOnly, target.Merge}

func (z *Zone) routeStrategy(route api.Object) target.DNSStrategy {
	s := target.DNSStrategy(annotation(route, "target-strategy"))
	if slices.Contains(strategies, s) {
		return s
	}
	if s != "" {
		z.warn(route, "unknown target-strategy %q is read as route-preferred: use one of %v", s, strategies)
	}
	return target.RoutePreferred
}

// hostnames returns the names that a route asks for by its annotation and by its
// spec. If it names none at all, defined is "", which stands for its listeners'.
func (z *Zone) hostnames(route api.Object, spec []string) (annotated, defined []string) {
	switch source := annotation(route, "gateway-hostname-source"); strings.ToLower(source) {
	case "annotation-only":
		return z.annotatedHostnames(route), nil
	case "defined-hosts-only":
		return nil, spec
	case "":
	default:
		z.warn(route, "unknown gateway-hostname-source %q is ignored: use annotation-only or defined-hosts-only", source)
	}
	// A bad name counts too, or a typo would publish a listener's wildcard.
	if len(spec) == 0 && len(list(route, "hostname")) == 0 {
		return nil, []string{""}
	}
	return z.annotatedHostnames(route), spec
}

func (z *Zone) annotatedHostnames(route api.Object) []string {
	var names []string
	for _, item := range list(route, "hostname") {
		if name := strings.ToLower(strings.TrimSuffix(item, ".")); isRecordName(name) {
			names = append(names, name)
		} else {
			z.warn(route, "hostname %q is not a DNS name, and is ignored", item)
		}
	}
	return names
}

// annotatedTargets returns the usable targets that o offers for name.
func (z *Zone) annotatedTargets(name string, o api.Object) []string {
	return z.parseTargets(name, o, "target", list(o, "target"))
}

func (z *Zone) parseTargets(name string, o api.Object, what string, items []string) []string {
	var targets []string
	for _, item := range items {
		switch t, err := parseTarget(item); {
		case err != nil:
			z.warn(o, "%s %v, and is ignored", what, err)
		case t == name:
			z.warn(o, "%s %q is ignored for that same name: a CNAME cannot point at itself", what, item)
		default:
			targets = append(targets, t)
		}
	}
	return targets
}
