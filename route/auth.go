package route

import (
	"context"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/retry"
)

// An authLocator tells the caller's Authorizer where the auth servers of a rule or
// a listener are, and holds it to a rule's request timeout.
type authLocator struct {
	gateway  *Gateway
	servers  []*Backend
	timeouts *retry.Timeouts
	env      Env
}

func (a *authLocator) Authorize(ctx context.Context, req *filter.AuthRequest) (verdict filter.Verdict, err error) {
	for _, server := range a.servers {
		if server.Ref() != req.Backend {
			continue
		}
		if req.TLS, err = a.gateway.BackendTLS(server); err != nil {
			return verdict, err
		}
		req.HTTP2 = server.HTTPVersion() == 2
		if a.env.State != nil {
			// Without an address the Authorizer fails, unless it has its own way there.
			req.Address, _ = a.env.State.Pick(server, nil, a.env.Rand)
		}
		break
	}
	if a.timeouts != nil {
		if limit, _ := a.timeouts.Request.Parse(); limit > 0 { // validated when compiled
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, limit)
			defer cancel()
		}
	}
	return a.env.Authorizer.Authorize(ctx, req)
}
