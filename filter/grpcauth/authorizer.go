package grpcauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	authv3 "github.com/envoyproxy/go-control-plane/envoy/service/auth/v3"

	"github.com/routekit/routekit/filter"
)

// An Authorizer is the [filter.Authorizer] for the protocol [filter.AuthGRPC].
// It keeps a connection for each address and TLS configuration, until that has
// been idle for a minute.
//
// The zero value is ready to use. It must not be copied after first use.
type Authorizer struct {
	// Timeout limits each call. The default is 5 seconds.
	Timeout time.Duration

	pool pool
}

// Authorize implements [filter.Authorizer].
func (a *Authorizer) Authorize(ctx context.Context, req *filter.AuthRequest) (filter.Verdict, error) {
	if req.Protocol != filter.AuthGRPC {
		return filter.Verdict{}, fmt.Errorf("no authorizer for protocol %q", req.Protocol)
	}
	if req.Address == "" {
		return filter.Verdict{}, errors.New("its address is not known")
	}
	conn, err := a.pool.acquire(server{req.Address, req.TLS})
	if err != nil {
		return filter.Verdict{}, err
	}
	defer a.pool.release(conn)

	ctx, cancel := context.WithTimeout(ctx, cmp.Or(a.Timeout, 5*time.Second))
	defer cancel()
	reply, err := authv3.NewAuthorizationClient(conn.client).Check(ctx, checkRequest(req))
	if err != nil {
		return filter.Verdict{}, err
	}
	return verdict(ctx, reply, req.Request.Query)
}

// Close closes all connections. Calls under way, and later ones, fail.
func (a *Authorizer) Close() error { return a.pool.close() }
