package analyze

// A wildcard stands for endlessly many hosts, but one of them is enough to try, if
// no narrower hostname matches it. For "*.example.com" that is "any.example.com",
// unless a route or a listener names that host. This file picks such hosts.

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze/internal/value"
)

// covers reports whether hostname a matches every host that b does.
func covers(a, b string) bool {
	both, ok := match.IntersectHosts(a, b)
	return ok && both == b
}

// hostsOf returns the plainly spelled hosts of a hostname.
func hostsOf(hostname string) *value.Set {
	const labels = `[a-z0-9]+([-.][a-z0-9]+)*`
	if suffix, wildcard := strings.CutPrefix(hostname, "*"); wildcard || hostname == "" {
		return value.Regexp(labels + regexp.QuoteMeta(suffix))
	}
	return value.OneOf(hostname)
}

// hostnames is the set of hostnames that listeners and routes name.
type hostnames map[string]bool

func (names hostnames) add(l *route.Listener, r *ranking) {
	names[l.Hostname] = true
	for _, e := range r.entries {
		names[e.Host] = true
	}
}

// example returns a host of hostname that no narrower one of names matches.
// A match for that host also matches every other host of hostname, so no other host
// is easier to win.
func (names hostnames) example(hostname string) string {
	suffix, wildcard := strings.CutPrefix(hostname, "*")
	switch {
	case hostname == "" && !names["*.example"]:
		suffix = ".example"
	case hostname != "" && !wildcard:
		return hostname
	}
	host := "any" + suffix
	for i := 2; names[host]; i++ {
		host = "any" + strconv.Itoa(i) + suffix
	}
	return host
}

// has reports whether an exact hostname or a wildcard matches host. A route or a
// listener without a hostname does not count.
func (names hostnames) has(host string) bool {
	found := names[host]
	for rest, more := host, true; more && !found; {
		_, rest, more = strings.Cut(rest, ".")
		found = names["*."+rest]
	}
	return found
}
