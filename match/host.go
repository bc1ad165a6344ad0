package match

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/routekit/routekit/match/internal/cow"
)

// NormalizeHost returns the form of a Host header or server name that is
// matched: without its port and one trailing dot, and with ASCII letters in
// lower case. An IPv6 literal keeps its brackets. Other bytes stay as they are,
// so an international name matches only in its "xn--" form.
func NormalizeHost(host string) string {
	host = strings.TrimSuffix(trimPort(host), ".")
	for i := range len(host) {
		if isUpper(host[i]) {
			return toLower(host)
		}
	}
	return host
}

func trimPort(host string) string {
	i := len(host) - 1
	for i >= 0 && host[i]-'0' <= 9 {
		i--
	}
	if i < 0 || host[i] != ':' {
		return host
	}
	if name := host[:i]; strings.HasSuffix(name, "]") || !strings.Contains(name, ":") {
		return name
	}
	return host // an IPv6 address without brackets
}

func isUpper(c byte) bool { return c-'A' <= 'Z'-'A' }

// toLower folds ASCII only: strings.ToLower would turn the Kelvin sign into "k".
func toLower(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for i := range len(s) {
		c := s[i]
		if isUpper(c) {
			c += 'a' - 'A'
		}
		b.WriteByte(c)
	}
	return b.String()
}

// A hostname is a parsed name, "*.suffix" or "".
type hostname struct {
	wildcard bool
	text     string // the name, or the suffix with its dot; "" in the wildcard for all hosts
}

func parseHostname(s string) hostname {
	s = NormalizeHost(s)
	if s == "" || s == "*" || strings.HasPrefix(s, "*.") {
		return hostname{true, strings.TrimPrefix(s, "*")}
	}
	return hostname{false, s}
}

func (h hostname) String() string {
	if h.wildcard && h.text != "" {
		return "*" + h.text
	}
	return h.text
}

// covers reports whether h matches a host in normal form.
func (h hostname) covers(host string) bool {
	if !h.wildcard {
		return host == h.text
	}
	return h.text == "" || len(host) > len(h.text) && strings.HasSuffix(host, h.text)
}

// compareHostnames puts exact names first, then wildcards from the longest to
// none. Those that no host can both match come in alphabetical order.
func compareHostnames(x, y string) int {
	if x == y {
		return 0
	}
	a, b := parseHostname(x), parseHostname(y)
	if a.wildcard && b.wildcard && len(a.text) != len(b.text) {
		return cmp.Compare(len(b.text), len(a.text))
	}
	return cmp.Or(trueFirst(!a.wildcard, !b.wildcard), cmp.Compare(a.text, b.text))
}

// IntersectHosts returns the hostname that matches just the hosts that both a and
// b match, and whether there are any. A hostname is an exact name, a wildcard
// such as "*.example.com", whose star stands for one label or more, or "" for
// every host.
func IntersectHosts(a, b string) (string, bool) {
	a, b = parseHostname(a).String(), parseHostname(b).String()
	switch {
	case parseHostname(a).covers(b):
		return b, true
	case parseHostname(b).covers(a):
		return a, true
	}
	return "", false
}

// Hosts finds values by hostname, as for listeners or certificates. It is
// immutable, and its zero value is empty.
type Hosts[V any] struct{ index hostIndex[V] }

// NewHosts returns the Hosts for a map whose keys are hostnames, as described at
// [IntersectHosts]. Of two spellings of one hostname, the one that sorts last counts.
func NewHosts[V any](values map[string]V) Hosts[V] {
	var h Hosts[V]
	for _, name := range slices.Sorted(maps.Keys(values)) {
		*h.index.edit(0, parseHostname(name)) = values[name]
	}
	return h
}

// Lookup returns the value of the most specific hostname that matches a host as
// it was received: the exact name, else the longest wildcard, else "".
func (h *Hosts[V]) Lookup(host string) (value V, ok bool) {
	if v, _ := h.index.first(host); v != nil {
		return *v, true
	}
	return value, false
}

// A hostIndex holds a value for each hostname.
type hostIndex[T any] struct {
	exact     cow.Map[T]
	wildcards cow.Map[T] // by suffix
	hostless  T
	hasAny    bool // whether hostless is set
}

// A hostCursor is the part of a host that is yet to be tried against wildcards.
type hostCursor struct {
	host string
	raw  bool // host is yet to be normalised
	done bool
}

// first returns the value of the most specific hostname that matches a host as
// it was received, or nil.
func (x *hostIndex[T]) first(host string) (*T, hostCursor) {
	if x.exact.Len() > 0 {
		host = NormalizeHost(host)
		if v := x.exact.Get(host); v != nil {
			return v, hostCursor{host: host}
		}
		return x.next(hostCursor{host: host})
	}
	return x.next(hostCursor{host: host, raw: true})
}

// next returns the value of the next most specific hostname, or nil.
func (x *hostIndex[T]) next(c hostCursor) (*T, hostCursor) {
	if x.wildcards.Len() > 0 {
		host := c.host
		if c.raw {
			host = NormalizeHost(host)
		}
		for i := max(1, len(host)-x.wildcards.Longest()); i < len(host); i++ {
			if host[i] != '.' {
				continue
			}
			if v := x.wildcards.Get(host[i:]); v != nil {
				return v, hostCursor{host: host[i:]}
			}
		}
	}
	if x.hasAny && !c.done {
		return &x.hostless, hostCursor{done: true}
	}
	return nil, hostCursor{done: true}
}

func (x *hostIndex[T]) edit(now cow.Epoch, h hostname) *T {
	switch {
	case !h.wildcard:
		return x.exact.Edit(now, h.text)
	case h.text != "":
		return x.wildcards.Edit(now, h.text)
	}
	x.hasAny = true
	return &x.hostless
}

func (x *hostIndex[T]) delete(now cow.Epoch, h hostname) {
	switch {
	case !h.wildcard:
		x.exact.Delete(now, h.text)
	case h.text != "":
		x.wildcards.Delete(now, h.text)
	default:
		var zero T
		x.hostless, x.hasAny = zero, false
	}
}

// sorted returns the values, in the order of their hostnames.
func (x *hostIndex[T]) sorted() []*T {
	values := make([]*T, 0, x.exact.Len()+x.wildcards.Len()+1)
	for _, name := range sortedKeys(&x.exact, strings.Compare) {
		values = append(values, x.exact.Get(name))
	}
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, suffix := range sortedKeys(&x.wildcards, longestFirst) {
		values = append(values, x.wildcards.Get(suffix))
	}
	if x.hasAny {
		values = append(values, &x.hostless)
	}
	return values
}

func sortedKeys[T any](m *cow.Map[T], compare func(a, b string) int) []string {
	keys := make([]string, 0, m.Len())
	for key := range m.All() {
		keys = append(keys, key)
	}
	slices.SortFunc(keys, compare)
	return keys
}
