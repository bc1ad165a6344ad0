package route

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/retry"
)

var httpsRedirect filter.Filter = &filter.Redirect{Scheme: "https", StatusCode: http.StatusPermanentRedirect}

// filterRule runs the rule's policies and filters after the listener's, which made x.
// It returns the exchange, or nil if no filter has run so far.
func (g *Gateway) filterRule(ctx context.Context, d *Decision, x *filter.Exchange, prefix string, env Env) *filter.Exchange {
	extras, policies := d.Rule.extras, d.policies()
	broken, redirects := cmp.Or(extras.Broken(), policies.Fails), d.Listener.ForcesHTTPS(d.Rule.Route) && d.Request.Scheme != "https"
	if broken != nil && !redirects {
		d.answer(http.StatusInternalServerError, broken)
		return nil
	}
	if x == nil {
		if len(policies.Early.List)+len(extras.filters) == 0 && !redirects {
			return nil
		}
		x = d.newExchange(env)
	}
	x.Prefix = prefix
	if redirects {
		x.Run(ctx, httpsRedirect)
	}
	if broken == nil {
		g.run(ctx, x, d.Rule, policies.Early.List, &extras.chain, env)
	}
	d.take(x)
	return x
}

// filterBackend runs the backend's filters after the rule's, which made x.
func (g *Gateway) filterBackend(ctx context.Context, d *Decision, x *filter.Exchange, prefix string, env Env) {
	c, policies := &d.Backend.extras.chain, d.policiesTo(d.Backend).Late.List
	if len(policies)+len(c.filters) == 0 {
		return
	}
	if x == nil {
		x = d.newExchange(env)
		x.Prefix = prefix
	}
	g.run(ctx, x, d.Rule, policies, c, env)
	d.take(x)
}

func (d *Decision) newExchange(env Env) *filter.Exchange {
	return &filter.Exchange{Request: d.Request, Port: d.Listener.Port, Peek: env.Peek, DryRun: env.dryRun}
}

func (g *Gateway) run(ctx context.Context, x *filter.Exchange, rule *Rule, policies []filter.Filter, c *chain, env Env) {
	g.connectAuth(x, c, rule.extras.Timeouts, env)
	filters := c.filters
	if c.extensions != nil || len(policies) > 0 {
		ctx = env.keeping(ctx, rule.Route)
	}
	if len(policies) > 0 { // in one run, so that CORS answers a preflight before any of them
		filters = append(slices.Clip(policies), filters...)
	}
	x.Run(ctx, filters...)
}

// connectAuth leads x to the auth servers of a chain, or answers if one must not be dialled.
func (g *Gateway) connectAuth(x *filter.Exchange, c *chain, timeouts *retry.Timeouts, env Env) {
	for _, server := range c.authServers {
		if _, err := g.BackendTLS(server); err != nil && x.Answer == nil {
			x.Answer = &filter.Answer{Status: http.StatusInternalServerError, Err: err}
		}
	}
	x.Authorizer = env.Authorizer
	if len(c.authServers) > 0 && env.Authorizer != nil {
		x.Authorizer = &authLocator{g, c.authServers, timeouts, env}
	}
}

func (d *Decision) take(x *filter.Exchange) {
	d.Request, d.RequestEdits, d.ResponseEdits = x.Request, x.RequestEdits(), x.ResponseEdits()
	d.Hooks = x.Hooks()
	if x.Answer != nil {
		d.setAnswer(x.Answer)
	}
}

// sampleMirrors appends the mirrors that get a copy of one request.
func (g *Gateway) sampleMirrors(mirrors []mirror, chosen []*Backend, intN func(int) int) []*Backend {
	for _, m := range mirrors {
		if g.reaches(m.backend) && m.Sample(intN) {
			chosen = append(chosen, m.backend)
		}
	}
	return chosen
}

func (g *Gateway) reaches(b *Backend) bool {
	_, err := g.BackendTLS(b)
	return err == nil
}
