package route

import (
	"iter"
	"slices"
	"strings"

	"github.com/routekit/routekit/match"
)

// A hostPair is one of a route's hostnames, which ranks its matches, and what is
// left of it on a listener.
type hostPair struct {
	own, effective string
}

// anyHost stands in for a route without hostnames.
var anyHost = []string{""}

// intersect returns the hostnames of a route that have a host in common with a
// listener's.
func intersect(routeHosts []string, listenerHost string) (pairs []hostPair) {
	for _, own := range orDefault(routeHosts, anyHost) {
		if own = normalHostname(own); own == "" && len(routeHosts) > 0 {
			continue // a blank among the hostnames must not stand for every host
		}
		effective, ok := match.IntersectHosts(own, listenerHost)
		if pair := (hostPair{own, effective}); ok && !slices.Contains(pairs, pair) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// normalHostname spells a hostname as it is matched, so that equal ones compare equal.
func normalHostname(hostname string) string {
	if hostname = match.NormalizeHost(hostname); hostname == "*" {
		return ""
	}
	return hostname
}

// covers reports whether a hostname takes a request's Host or server name.
func covers(hostname, host string) bool {
	hosts := match.NewHosts(map[string]bool{hostname: true})
	_, ok := hosts.Match(host)
	return ok
}

// widerHosts yields the hostnames that cover more than host does: for
// "a.example.com" they are "*.example.com", "*.com" and "".
func widerHosts(host string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if host == "" {
			return
		}
		_, rest, ok := strings.Cut(strings.TrimPrefix(host, "*."), ".")
		for ; ok; _, rest, ok = strings.Cut(rest, ".") {
			if !yield("*." + rest) {
				return
			}
		}
		yield("")
	}
}
