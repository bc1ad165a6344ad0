package route

import (
	"fmt"
	"slices"
)

// invalidShare is the key in [Outcome.Split] for traffic that fails.
const invalidShare = "invalid"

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
