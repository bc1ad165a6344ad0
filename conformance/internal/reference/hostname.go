package reference

import (
	"math"
	"strings"
)

// covers reports whether hostname takes all that host does.
// Either may be a wildcard, or "" for every host.
func covers(hostname, host string) bool {
	if suffix, wild := strings.CutPrefix(hostname, "*"); wild {
		return strings.HasSuffix(host, suffix) && host != suffix
	}
	return hostname == "" || hostname == host
}

func intersect(a, b string) bool { return covers(a, b) || covers(b, a) }

// specificity orders the hostnames that cover one host:
// none, then wildcards by length, then the exact one.
func specificity(hostname string) int {
	if hostname == "" || hostname[0] == '*' {
		return len(hostname)
	}
	return math.MaxInt
}
