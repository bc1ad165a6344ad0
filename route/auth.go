package route

import (
	"context"

	"github.com/routekit/routekit/filter"
)

// An authLocator tells the caller's Authorizer where a rule's auth servers are.
type authLocator struct {
	gateway *Gateway
	servers []*Backend
	env     Env
}

func (a *authLocator) Authorize(ctx context.Context, req *filter.AuthRequest) (verdict filter.Verdict, err error) {
	for _, server := range a.servers {
		if server.Ref() != req.Backend {
			continue
		}
		if req.TLS, err = a.gateway.BackendTLS(server); err != nil {
			return verdict, err
		}
		if a.env.State != nil {
			// Without an address the Authorizer fails, unless it has its own way there.
			req.Address, _ = a.env.State.Pick(server, nil, a.env.Rand)
		}
		break
	}
	return a.env.Authorizer.Authorize(ctx, req)
}
