package dataplane

// A compiled rule is the same on every listener, and Gateway.Decide settles the rest
// for each request. This file settles it once for each listener.

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/retry"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/internal/resolve"
)

// A builder exports the rules of one listener.
type builder struct {
	gateway  *route.Gateway
	listener *route.Listener
	backends *backendList
	hasher   hasher

	// The entries of the host at hand.
	requests []match.Entry[*route.Rule]
	conns    []match.ConnEntry[*route.Rule]

	routeNames map[*route.Route]string
}

// rules exports the entries of the host at hand.
func (b *builder) rules() []Rule {
	if len(b.requests)+len(b.conns) == 0 {
		return nil
	}
	rules := make([]Rule, len(b.requests)+len(b.conns))
	for i, e := range b.requests {
		rules[i].Match = requestMatch(e.Pattern)
		b.settle(&rules[i], e.Value, e.Match, e.Pattern.Prefix())
	}
	for i, e := range b.conns {
		out := &rules[len(b.requests)+i]
		if e.Source.IsValid() || e.Destination.IsValid() {
			out.Match.Addresses = &Addresses{e.Source, e.Destination}
		}
		b.settle(out, e.Value, e.Match, "")
		out.Guard = false
	}
	return rules
}

// settle fills in the rest of a rule that has its match. The prefix is that match's, if any.
func (b *builder) settle(out *Rule, r *route.Rule, matchIndex int, prefix string) {
	parts := inside.Rule(b.listener, r)
	out.Source = Source{b.routeName(r.Route), r.Index, r.Name, matchIndex}
	out.Guard, out.AnswersPreflights, out.Broken = parts.Guards, parts.AnswersPreflights, errorText(parts.Broken)
	if parts.Unmatchable != nil {
		out.Match.widen(*parts.Unmatchable)
	}
	out.Policies = b.policies(r, nil, nil)

	steps := stepList{builder: b, route: r.Route, prefix: prefix}
	if b.listener.ForcesHTTPS(r.Route) {
		forced := &Redirect{Status: http.StatusPermanentRedirect, Scheme: "https", Port: 443, UnlessHTTPS: true}
		steps.add(Step{Type: SendRedirect, Redirect: forced})
	}
	if out.Broken != "" {
		steps.fail()
	} else {
		steps.addChain(parts.Chain)
	}
	if out.Steps = steps.finish(); steps.answer != nil {
		return
	}
	out.Targets, out.Retry, out.Timeouts = b.targets(r, steps.prefix), retryOf(parts.Retry), timeoutsOf(parts.Timeouts)
	for i := range r.Backends {
		out.Targets[i].Policies = b.policies(r, &r.Backends[i], out.Policies)
	}
}

func (b *builder) routeName(r *route.Route) string {
	name, ok := b.routeNames[r]
	if !ok {
		if b.routeNames == nil {
			b.routeNames = map[*route.Route]string{}
		}
		name = r.String()
		b.routeNames[r] = name
	}
	return name
}

func (b *builder) targets(r *route.Rule, prefix string) []Target {
	targets, total := make([]Target, len(r.Backends)), 0
	for i := range r.Backends {
		backend := &r.Backends[i]
		filters, broken := inside.Target(b.listener, r, backend)
		total += backend.Weight()
		if err := cmp.Or(b.unusable(backend), broken); err != nil {
			targets[i] = brokenTarget(backend.Weight(), err.Error())
			continue
		}
		steps := stepList{builder: b, route: r.Route, prefix: prefix}
		steps.addChain(filters)
		name := b.backends.acquire(backend, b.use(r.Route))
		targets[i] = Target{Weight: backend.Weight(), Backend: name, Steps: steps.finish(), Session: sessionOf(inside.Backend(backend))}
	}
	if total == 0 {
		targets = append(targets, brokenTarget(1, "the rule has no backend with a weight above zero"))
	}
	return targets
}

// unusable returns why a backend must not be dialled from the builder's listener.
func (b *builder) unusable(backend *route.Backend) error {
	err := backend.Err()
	if err == nil && !b.listener.Passthrough {
		_, err = b.gateway.BackendTLS(backend)
	}
	return err
}

func brokenTarget(weight int, why string) Target {
	var steps stepList
	steps.fail()
	return Target{Weight: weight, Broken: why, Steps: steps.finish()}
}

func (b *builder) use(r *route.Route) use {
	if b.listener.Passthrough {
		return forPassthrough
	}
	return usesByKind[r.Kind]
}

func sessionOf(settings *resolve.BackendSettings) *Session {
	if settings.Sessions == nil {
		return nil
	}
	p := settings.Sessions.Effective()
	lifetime, _ := time.ParseDuration(cmp.Or(p.AbsoluteTimeout, "0s")) // validated when compiled
	s := &Session{Scope: settings.Sessions.Rule, FollowsWeights: settings.SessionsFollowWeights, Lifetime: milliseconds(lifetime)}
	if p.Header != nil {
		s.Header = p.Header.Name
	} else {
		s.Cookie, s.CookiePath, s.Permanent = p.Cookie.Name, p.Cookie.Path, p.Cookie.LifetimeType == "Permanent"
	}
	return s
}

func retryOf(p *retry.Policy) *Retry {
	backoff, retries := p.Wait(1, 0)
	if !retries {
		return nil
	}
	r := &Retry{Attempts: *cmp.Or(p.Attempts, new(1)), Statuses: slices.Clone(p.Codes), Backoff: milliseconds(backoff)}
	const lastGRPCStatus = 16
	for code := 1; code <= lastGRPCStatus; code++ {
		if p.Covers(http.StatusOK, strconv.Itoa(code)) {
			r.GRPCStatuses = append(r.GRPCStatuses, code)
		}
	}
	return r
}

func timeoutsOf(t *retry.Timeouts) *Timeouts {
	if t == nil {
		return nil
	}
	parse := func(text retry.Duration) Milliseconds {
		d, _ := text.Parse() // validated when compiled
		return milliseconds(d)
	}
	out := &Timeouts{Request: parse(t.Request), Attempt: parse(t.BackendRequest), Stream: parse(t.MaxStreamDuration)}
	if out.ClientOverridesStream = out.Stream > 0 && t.StrictEnforcement == "Deny"; *out == (Timeouts{}) {
		return nil
	}
	return out
}

// milliseconds rounds up, so that a short limit does not become none.
func milliseconds(d time.Duration) Milliseconds {
	ms := Milliseconds(d.Milliseconds())
	if d%time.Millisecond > 0 {
		ms++
	}
	return ms
}

func requestMatch(p match.Pattern) Match {
	if m, ok := p.GRPC(); ok {
		return grpcMatch(m)
	}
	m, _ := p.HTTP()
	out := Match{Method: m.Method, Scheme: m.Scheme, Headers: fields(m.Headers), Query: fields(m.QueryParams), Cookies: fields(m.Cookies)}
	if m.Path.Type != match.PathPrefix {
		out.Path = textOf(m.Path.Type, m.Path.Value)
	} else if prefix := strings.TrimSuffix(m.Path.Value, "/"); prefix != "" {
		out.Path = Text{Type: Prefix, Value: prefix}
	}
	if m.Extension != nil {
		out.Expression = &Expression{m.Extension.Type, m.Extension.Value}
	}
	return out
}

func fields(written []match.Field) (all []Field) {
	for _, f := range written {
		text := Text{Type: OneOf, Values: f.Values}
		if f.Type != match.List {
			text = textOf(f.Type, f.Value)
		}
		all = append(all, Field{f.Name, text})
	}
	return all
}

func textOf(t match.Type, value string) Text {
	if t != match.RegularExpression {
		return Text{Type: Exact, Value: value}
	}
	if strings.Contains(value, `\Q`) { // without its \E, it would quote the anchor too
		value = parseRegexp(value).String()
	}
	return Text{Type: Regexp, Value: anchored(value)}
}

// anchored ends in \z, since some engines let $ match before a final newline.
func anchored(expr string) string { return `^(?:` + expr + `)\z` }
