package route

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
)

// invalidShare is the key in [Outcome.Split] for traffic that fails.
const invalidShare = "invalid"

// Outcome returns all that may happen to a request on a listener's port. Auth
// servers are assumed to consent. Forwarded follows the backend that via names
// as "namespace/name:port", or for "" the heaviest valid one. It is an error if
// the request is forwarded and its rule has no valid backend of that name.
func (g *Gateway) Outcome(port int, req *match.Request, via string) (Outcome, error) {
	var d Decision
	var x *filter.Exchange
	consent := &consent{}
	ctx, env := context.Background(), Env{Authorizer: consent}
	prefix := g.matchInto(&d, port, req)
	if d.Rule != nil {
		x = g.filterRule(ctx, &d, prefix, env)
	}
	o := g.newOutcome(&d)
	shown := &d
	if d.Answer == nil {
		shares := g.sharesOf(d, func(d *Decision) {
			own := x
			if x != nil {
				own = new(*x)
			}
			g.filterBackend(ctx, d, own, prefix, env)
		})
		o.setSplit(shares)
		o.Mirrors = g.mirrorShares(shares)
		var err error
		if shown, err = follow(shares, via); err != nil {
			return Outcome{}, err
		}
		if shown.Answer != nil && !answerAlike(shares) {
			shown = nil
		}
	}
	if shown != nil {
		o.show(shown, req.IsGRPC())
	}
	o.Assumed = sortedSet(append(o.Assumed, consent.assumed...))
	return o, nil
}

// ConnOutcome returns all that may happen to a connection on a listener's port.
func (g *Gateway) ConnOutcome(port int, conn *match.Conn) Outcome {
	var d Decision
	g.matchConnInto(&d, port, conn)
	o := g.newOutcome(&d)
	o.Refused = true
	if d.Answer == nil {
		shares := g.sharesOf(d, func(*Decision) {})
		o.setSplit(shares)
		o.Refused = answerAlike(shares)
	}
	o.Assumed = sortedSet(o.Assumed)
	return o
}

// consent stands in for every auth server.
type consent struct {
	assumed []string
}

func (c *consent) Authorize(_ context.Context, req *filter.AuthRequest) (filter.Verdict, error) {
	c.assumed = append(c.assumed, fmt.Sprintf("the auth server %s allows the request", req.Backend))
	return filter.Verdict{Allow: true}, nil
}

func (g *Gateway) newOutcome(d *Decision) (o Outcome) {
	if g.Assumed {
		o.Assumed = append(o.Assumed, g.String()+" "+assumedGateway)
	}
	if d.Listener != nil {
		o.Listener = d.Listener.Name
		o.Assumed = append(o.Assumed, d.Listener.assumed...)
	}
	if d.Rule == nil {
		return o
	}
	o.Route, o.Rule = d.Rule.Route.String(), new(d.Rule.Index)
	for _, a := range d.Rule.Route.assumed {
		if a.rule == noRule || a.rule == d.Rule.Index {
			o.Assumed = append(o.Assumed, a.text)
		}
	}
	if d.Rule.Err() != nil && d.Answer.Status == http.StatusInternalServerError {
		o.Split = map[string]float64{invalidShare: 100}
	}
	return o
}

// A share is the decision for the traffic that one backend draws.
type share struct {
	Decision
	name    string // the backend's, or invalidShare
	percent float64
}

// sharesOf continues d once for each backend of its rule.
func (g *Gateway) sharesOf(d Decision, applyFilters func(*Decision)) (shares []share) {
	total := 0
	for i := range d.Rule.Backends {
		total += d.Rule.Backends[i].weight
	}
	if total == 0 {
		g.forward(&d, nil)
		return []share{{d, invalidShare, 100}}
	}
	for i := range d.Rule.Backends {
		b := &d.Rule.Backends[i]
		s := share{d, invalidShare, 100 * float64(b.weight) / float64(total)}
		if g.forward(&s.Decision, b); s.Answer == nil {
			s.name = b.Ref().String()
			applyFilters(&s.Decision)
		}
		shares = append(shares, s)
	}
	return shares
}

func (o *Outcome) setSplit(shares []share) {
	o.Split = map[string]float64{}
	forwardsAll := true
	for _, s := range shares {
		if s.percent > 0 {
			o.Split[s.name] += s.percent
			o.Backend, forwardsAll = s.name, forwardsAll && s.Answer == nil
		}
	}
	if len(o.Split) > 1 || !forwardsAll {
		o.Backend = ""
	}
}

// follow returns the decision for the backend that via names, or else for the
// heaviest one, and prefers one that is forwarded to one that is answered.
func follow(shares []share, via string) (*Decision, error) {
	var best *share
	for i := range shares {
		switch s := &shares[i]; {
		case via != "" && s.name == via && s.name != invalidShare:
			return &s.Decision, nil
		case s.percent == 0:
		case best == nil, s.Answer == nil && (best.Answer != nil || s.percent > best.percent):
			best = s
		}
	}
	if via != "" && best.Answer == nil {
		return nil, fmt.Errorf("via: rule %d of %s has no valid backend %q", best.Rule.Index, best.Rule.Route.Key, via)
	}
	return &best.Decision, nil
}

// answerAlike reports whether the gateway answers all shares with one status.
func answerAlike(shares []share) bool {
	status := 0
	for _, s := range shares {
		if s.percent == 0 {
			continue
		}
		if s.Answer == nil || status != 0 && status != s.Answer.Status {
			return false
		}
		status = s.Answer.Status
	}
	return true
}

// mirrorShares returns the percent of forwarded requests that each mirror gets.
func (g *Gateway) mirrorShares(shares []share) (percents map[string]float64) {
	forwarded := 0.0
	for _, s := range shares {
		if s.Answer == nil {
			forwarded += s.percent
		}
	}
	for _, s := range shares {
		if s.Answer != nil || s.percent == 0 {
			continue
		}
		for _, m := range slices.Concat(s.Rule.extras.mirrors, s.Backend.extras.mirrors) {
			if f := m.Share(); f.Numerator > 0 && g.reaches(m.backend) {
				if percents == nil {
					percents = map[string]float64{}
				}
				percents[m.backend.Ref().String()] += 100 * float64(f.Numerator) / float64(f.Denominator) * (s.percent / forwarded)
			}
		}
	}
	return percents
}

// show adds what the client and the backend see of one decision.
func (o *Outcome) show(d *Decision, isGRPC bool) {
	var response Response
	header := http.Header{}
	switch a := d.Answer; {
	case a == nil:
		o.Forwarded = forwarded(d)
	case isGRPC:
		o.GRPCStatus = new(a.GRPCStatus())
	default:
		o.Status, response.Body = a.Status, a.Body
	}
	if d.Answer != nil && d.Answer.Header != nil {
		header = d.Answer.Header.Clone()
	}
	d.ResponseEdits.Apply(header)
	if response.Headers = lowerCased(match.HTTPHeader(header)); response.Headers != nil || response.Body != "" {
		o.Response = &response
	}
}

func forwarded(d *Decision) *Forwarded {
	req := &d.Request
	f := &Forwarded{Host: req.Host, URI: req.Path, Headers: lowerCased(req.Header)}
	if req.Query != "" {
		f.URI += "?" + req.Query
	}
	// Forwarding headers are the proxy's to write, unless a filter does.
	maps.DeleteFunc(f.Headers, func(name string, _ []string) bool {
		edits := func(e filter.Edit) bool { return strings.EqualFold(e.Name, name) }
		return (name == "forwarded" || strings.HasPrefix(name, "x-forwarded-")) && !slices.ContainsFunc(d.RequestEdits, edits)
	})
	return f
}

func lowerCased(h match.Header) (lines map[string][]string) {
	if h == nil {
		return nil
	}
	for name, value := range h.All() {
		if lines == nil {
			lines = map[string][]string{}
		}
		name = strings.ToLower(name)
		lines[name] = append(lines[name], value)
	}
	return lines
}
