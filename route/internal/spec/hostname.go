package spec

import (
	"iter"
	"slices"
	"strings"

	"github.com/routekit/routekit/match"
)

// A hostname is an exact name, a wildcard such as "*.example.com", or "" for every
// host. A route and a listener each have some, and the route gets the hosts that
// both cover.

// A Hostname is one of a route's hostnames on one listener. For example, a route
// for "*.example.com" on a listener for "a.example.com" has the first as Own and
// the second as Effective.
type Hostname struct {
	Own       string // as the route has it; this ranks its matches
	Effective string // what is left of it on the listener
}

// AnyHost stands in for the hostnames of a route that has none.
var AnyHost = []string{""}

// Intersect returns the hostnames of a route that have a host in common with a
// listener's.
func Intersect(routeHosts []string, listenerHost string) (common []Hostname) {
	for _, own := range OrDefault(routeHosts, AnyHost) {
		if own = NormalHostname(own); own == "" && len(routeHosts) > 0 {
			continue // a blank among the hostnames must not stand for every host
		}
		effective, ok := match.IntersectHosts(own, listenerHost)
		if h := (Hostname{own, effective}); ok && !slices.Contains(common, h) {
			common = append(common, h)
		}
	}
	return common
}

// NormalHostname spells a hostname as it is matched, so that equal ones compare equal.
func NormalHostname(hostname string) string {
	if hostname = match.NormalizeHost(hostname); hostname == "*" {
		return ""
	}
	return hostname
}

// Covers reports whether a hostname takes a request's Host or server name.
func Covers(hostname, host string) bool {
	hosts := match.NewHosts(map[string]bool{hostname: true})
	_, ok := hosts.Match(host)
	return ok
}

// WiderHostnames yields the hostnames that cover more than hostname does. For
// "a.example.com" they are "*.example.com", "*.com" and "".
func WiderHostnames(hostname string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if hostname == "" {
			return
		}
		_, rest, ok := strings.Cut(strings.TrimPrefix(hostname, "*."), ".")
		for ; ok; _, rest, ok = strings.Cut(rest, ".") {
			if !yield("*." + rest) {
				return
			}
		}
		yield("")
	}
}
