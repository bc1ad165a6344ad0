package dataplane

// A listener's tree files each match under a hostname of its route. This file turns
// those hostnames into hosts, in three ways:
//
//   - One that is narrower than the listener's becomes a host of its own.
//   - Those that cover the whole listener are joined into the listener's own host.
//   - One that a narrower listener takes gets no host, since no request reaches it.

import (
	"iter"
	"maps"
	"slices"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/internal/policy"
	"github.com/routekit/routekit/route/internal/spec"
)

// A listenerState is what an Exporter remembers of a listener.
type listenerState struct {
	compiled    compiledListener
	out         *Listener
	hosts       map[string]*hostState // nil for a hostname that another listener takes
	backends    []*backendState       // those of its own steps
	credentials credentials
}

type hostState struct {
	out       *Host
	rulesHash string
	backends  []*backendState
}

// terms are all that a listener's hosts depend on, apart from its trees.
type terms struct {
	port                             int
	protocol, hostname               string
	passthrough, forcesHTTPS, guards bool
	policies                         *policy.Set
}

func termsOf(c compiledListener) terms {
	l := c.Exported
	return terms{l.Port, l.Protocol, l.Hostname, l.Passthrough, c.ForcesHTTPS, l.Guards(), c.Policies}
}

// update brings s up to date. Rearranged says that its port has other hostnames than before.
func (s *listenerState) update(b *builder, c compiledListener, rearranged bool) {
	old, l := s.compiled, c.Exported
	if l == old.Exported && (!rearranged || !isWildcard(l.Hostname)) {
		return
	}
	conns := connsByHostname(c.Conns)
	changed := c.Requests.ChangedHostnames(old.Requests)
	if c.Conns != old.Conns {
		changed = slices.AppendSeq(slices.AppendSeq(changed, maps.Keys(conns)), maps.Keys(connsByHostname(old.Conns)))
	}
	if rearranged {
		for hostname, h := range s.hosts {
			if b.reaches(hostname) != (h != nil) {
				changed = append(changed, hostname)
			}
		}
	}
	out := &Listener{Parent: l.Parent.String(), Name: l.Name, Protocol: Protocol(l.Protocol), Hostname: l.Hostname, Closed: !l.Programmed}
	if s.out == nil {
		changed = append(changed, l.Hostname)
	} else {
		out.Hosts = slices.Clone(s.out.Hosts)
	}
	if c.Compiled != old.Compiled {
		s.credentials = listenerCredentials(c.Compiled)
	}
	s.compiled, s.out = c, out
	out.TLS, out.Steps = listenerTLS(c.Compiled, s.credentials), b.listenerSteps(c.Chain)
	b.backends.release(s.backends)
	s.backends = b.backends.acquired()

	if l.Hostname != "" {
		for i, hostname := range changed {
			changed[i], _ = match.IntersectHosts(hostname, l.Hostname)
		}
	}
	slices.SortFunc(changed, compareHostnames)
	s.updateHosts(b, slices.Compact(changed), conns)
}

// updateHosts builds the hosts with the given hostnames anew.
func (s *listenerState) updateHosts(b *builder, changed []string, conns map[string][]match.ConnEntry[*route.Rule]) {
	rules, movesFallbacks := make([][]Rule, len(changed)), false
	for i, hostname := range changed {
		wasFallback := s.isFallback(hostname)
		rules[i] = s.rebuild(b, hostname, conns)
		movesFallbacks = movesFallbacks || isWildcard(hostname) && wasFallback != s.isFallback(hostname)
	}
	if movesFallbacks {
		for _, h := range s.out.Hosts {
			if _, isChanged := slices.BinarySearchFunc(changed, h.Hostname, compareHostnames); !isChanged {
				s.publish(h.Hostname, h.Rules)
			}
		}
	}
	for i, hostname := range changed {
		s.publish(hostname, rules[i])
	}
}

// rebuild returns the rules for a hostname, and records all else about its host.
func (s *listenerState) rebuild(b *builder, hostname string, conns map[string][]match.ConnEntry[*route.Rule]) []Rule {
	h := new(hostState)
	if old := s.hosts[hostname]; old != nil {
		b.backends.release(old.backends)
		h.out = old.out
	}
	isOwn, sources := hostname == s.out.Hostname, []string{hostname}
	if isOwn {
		sources = slices.AppendSeq(sources, spec.WiderHostnames(hostname))
	}
	b.requests, b.conns = b.requests[:0], b.conns[:0]
	for _, source := range sources {
		b.requests, b.conns = slices.AppendSeq(b.requests, s.compiled.Requests.Under(source)), append(b.conns, conns[source]...)
	}
	switch {
	case !isOwn && len(b.requests)+len(b.conns) == 0:
		delete(s.hosts, hostname)
		return nil
	case !b.reaches(hostname):
		s.hosts[hostname] = nil
		return nil
	}
	rules := b.rules()
	if len(rules) > 0 {
		h.rulesHash = b.hasher.rules(rules)
	}
	h.backends, s.hosts[hostname] = b.backends.acquired(), h
	return rules
}

// reaches reports whether traffic for a hostname comes to the builder's listener.
func (b *builder) reaches(hostname string) bool {
	return hostname == b.listener.Hostname || b.gateway.Listener(b.listener.Port, hostname) == b.listener
}

// isFallback reports whether narrower hosts have anything to fall back to at hostname.
func (s *listenerState) isFallback(hostname string) bool {
	h := s.hosts[hostname]
	return h != nil && h.rulesHash != ""
}

// publish puts a host into the listener's list, or takes it out if it is gone.
func (s *listenerState) publish(hostname string, rules []Rule) {
	i, found := searchHosts(s.out.Hosts, hostname)
	h := s.hosts[hostname]
	if h == nil {
		if found {
			s.out.Hosts = slices.Delete(s.out.Hosts, i, i+1)
		}
		return
	}
	var fallbacks []string
	for wider := range spec.WiderHostnames(hostname) {
		if s.isFallback(wider) {
			fallbacks = append(fallbacks, wider)
		}
	}
	if hash := hashTexts(append([]string{hostname, h.rulesHash}, fallbacks...)...); h.out == nil || h.out.Hash != hash {
		h.out = &Host{Hostname: hostname, Hash: hash, Rules: rules, Fallbacks: fallbacks}
	}
	if found {
		s.out.Hosts[i] = h.out
	} else {
		s.out.Hosts = slices.Insert(s.out.Hosts, i, h.out)
	}
}

func (s *listenerState) release(backends *backendList) {
	backends.release(s.backends)
	for _, h := range s.hosts {
		if h != nil {
			backends.release(h.backends)
		}
	}
}

func connsByHostname(tree *match.ConnTree[*route.Rule]) map[string][]match.ConnEntry[*route.Rule] {
	entries := map[string][]match.ConnEntry[*route.Rule]{}
	for e := range tree.All() {
		entries[e.Host] = append(entries[e.Host], e)
	}
	return entries
}

func searchHosts(hosts []*Host, hostname string) (int, bool) {
	return slices.BinarySearchFunc(hosts, hostname, func(h *Host, hostname string) int { return compareHostnames(h.Hostname, hostname) })
}

// Rules yields all the rules to try for one of the listener's hosts, in order: its
// own, and then those of its fallbacks. It is for a proxy that cannot go on from one
// host to another, and so needs a copy of them in each.
func (l *Listener) Rules(h *Host) iter.Seq[*Rule] {
	return func(yield func(*Rule) bool) {
		if l == nil || h == nil {
			return
		}
		hosts := []*Host{h}
		for _, hostname := range h.Fallbacks {
			if i, found := searchHosts(l.Hosts, hostname); found {
				hosts = append(hosts, l.Hosts[i])
			}
		}
		for _, h := range hosts {
			for i := range h.Rules {
				if !yield(&h.Rules[i]) {
					return
				}
			}
		}
	}
}
