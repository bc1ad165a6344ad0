package analyze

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

// hostnames is all that the listeners and routes of some gateways name.
type hostnames map[string]bool

func (names hostnames) add(l *route.Listener, r *ranking) {
	names[l.Hostname] = true
	for _, e := range r.entries {
		names[e.Host] = true
	}
}

// example returns a host of hostname that no narrower one of names matches.
// Whatever matches that host matches all the others, so it has the fewest rivals.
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

// has reports whether host is named, which hostless routes and listeners do not count as.
func (names hostnames) has(host string) bool {
	found := names[host]
	for rest, more := host, true; more && !found; {
		_, rest, more = strings.Cut(rest, ".")
		found = names["*."+rest]
	}
	return found
}

// A site is a Gateway, ready to be searched.
type site struct {
	*route.Gateway
	rankings map[*route.Listener]*ranking // also for nil
}

// newSite adds the Gateway's hostnames to names.
func newSite(g *route.Gateway, names hostnames) *site {
	s := &site{g, map[*route.Listener]*ranking{nil: newRanking(nil)}}
	for _, l := range g.Listeners() {
		s.rankings[l] = newRanking(l)
		names.add(l, s.rankings[l])
	}
	return s
}

// listener returns the listener of a protocol that takes a host on a port, or nil.
func (s *site) listener(protocol string, port int, host string) *route.Listener {
	if hasHosts(protocol) {
		if l := s.Listener(port, host); l != nil && l.Protocol == protocol {
			return l
		}
		return nil
	}
	for l := range s.rankings {
		if l != nil && l.Protocol == protocol && l.Port == port {
			return l
		}
	}
	return nil
}

func hasHosts(protocol string) bool { return protocol != "TCP" && protocol != "UDP" }
