package interpret

// This file does what the schema says under Port, Host and Match.

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// fit ranks a hostname for a name, and is 0 if it does not cover it.
func fit(hostname, name string) int {
	switch suffix, isWildcard := strings.CutPrefix(hostname, "*."); {
	case hostname == "":
		return 1
	case isWildcard && strings.HasSuffix(name, "."+suffix) && len(name) > len(suffix)+1:
		return 1 + len(suffix)
	case !isWildcard && hostname == name:
		return 1 << 20
	}
	return 0
}

// A place is the best host of a port for a name, and the best listener.
type place struct {
	port               string // its protocol
	host               *host
	listener, answerer *listener // the host's, and the one that does the handshake
}

func (g *Gateway) find(number int, name string, protocols ...string) (p place) {
	name = normalHost(name)
	var bestHost, bestListener int
	for _, port := range g.Ports {
		if port.Number != number || !slices.Contains(protocols, port.Protocol) {
			continue
		}
		for _, l := range port.Listeners {
			if n := fit(l.Hostname, name); n > bestListener {
				bestListener, p.answerer = n, l
			}
			for _, h := range l.Hosts {
				if n := fit(h.Hostname, name); n > bestHost {
					bestHost, p.port, p.host, p.listener = n, port.Protocol, h, l
				}
			}
		}
	}
	return p
}

func (p place) first(holds func(*rule) bool) *rule {
	for _, hostname := range append([]string{p.host.Hostname}, p.host.Fallbacks...) {
		h := p.listener.Hosts[slices.IndexFunc(p.listener.Hosts, func(h *host) bool { return h.Hostname == hostname })]
		if i := slices.IndexFunc(h.Rules, holds); i >= 0 {
			return h.Rules[i]
		}
	}
	return nil
}

// announced returns the method that a preflight asks about, or "" for any other request.
func (r *Request) announced() string {
	if r.Method != http.MethodOptions || r.Header.Get("Origin") == "" {
		return ""
	}
	return r.Header.Get("Access-Control-Request-Method")
}

func (g *Gateway) ruleFor(p place, r Request, method, path string) *rule {
	r.Method, r.Path = method, path
	gaveUp := false
	winner := p.first(func(rule *rule) bool {
		holds, e := rule.holds(&r), rule.Match.Expression
		if holds && e != nil {
			holds, gaveUp = g.Evaluate(e.Language, e.Source, &r)
			gaveUp = gaveUp && rule.Guard
		}
		return holds || gaveUp
	})
	if gaveUp {
		return nil
	}
	return winner
}

// choose returns a request's rule, or else the status that it gets.
func (g *Gateway) choose(p place, r Request) (winner *rule, status int) {
	takers := func(path string) (asPreflight, asItIs *rule) {
		if r.announced() != "" {
			if rule := g.ruleFor(p, r, r.announced(), path); rule != nil && rule.AnswersPreflights {
				asPreflight = rule
			}
		}
		return asPreflight, g.ruleFor(p, r, r.Method, path)
	}
	winner, asItIs := takers(r.Path)
	if winner == nil {
		winner = asItIs
	}
	if winner == nil {
		return nil, 404
	}
	if g.Requests.AmbiguousPath != "" && re(g.Requests.AmbiguousPath).MatchString(r.Path) {
		for _, reading := range g.readings(r.Path) {
			a, b := takers(reading)
			if slices.ContainsFunc([]*rule{a, b}, func(rival *rule) bool { return rival != nil && rival.Guard && rival.Source != winner.Source }) {
				return nil, 400
			}
		}
	}
	return winner, 0
}

// holds checks all conditions but the expression.
func (rule *rule) holds(r *Request) bool {
	m := &rule.Match
	all := func(conditions []text, values func(name string) []string) bool {
		return !slices.ContainsFunc(conditions, func(c text) bool { return len(values(c.Name)) == 0 || !c.holds(values(c.Name)[0]) })
	}
	return (m.Path.Type == "" || m.Path.holds(r.Path)) && (m.Method == "" || m.Method == r.Method) && (m.Scheme == "" || m.Scheme == r.Scheme) &&
		all(m.Headers, r.header) && all(m.Query, r.parameters) && all(m.Cookies, r.cookies)
}

func (t text) holds(value string) bool {
	switch t.Type {
	case "Prefix":
		return value == t.Value || strings.HasPrefix(value, t.Value+"/")
	case "Regexp":
		return re(t.Value).MatchString(value)
	case "OneOf":
		return slices.Contains(t.Values, value)
	}
	return t.Type == "Exact" && value == t.Value
}

func (r *Request) header(name string) []string {
	if strings.EqualFold(name, "Host") {
		return []string{r.Host}
	} else if lines := r.Header.Values(name); len(lines) > 0 {
		return []string{strings.Join(lines, ",")}
	}
	return nil
}

func (r *Request) parameters(name string) (values []string) {
	for pair := range strings.SplitSeq(r.Query, "&") {
		key, value, _ := strings.Cut(pair, "=")
		key, badKey := url.QueryUnescape(key)
		if value, err := url.QueryUnescape(value); err == nil && badKey == nil && key == name {
			values = append(values, value)
		}
	}
	return values
}

func (r *Request) cookies(name string) (values []string) {
	for pair := range strings.SplitSeq(strings.Join(r.Header.Values("Cookie"), ";"), ";") {
		key, value, ok := strings.Cut(strings.Trim(pair, " \t"), "=")
		value = re(`^"(.*)"$`).ReplaceAllString(value, "$1")
		if ok && strings.Trim(key, " \t") == name && !re(`["\\]|[^ -~]`).MatchString(value) {
			values = append(values, value)
		}
	}
	return values
}

func within(network netip.Prefix, a netip.Addr) bool {
	return !network.IsValid() || network.Contains(a.Unmap().WithZone(""))
}
