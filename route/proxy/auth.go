package proxy

// Decide knows a request, but not the connection that it came on. This file adds
// what an auth server may ask about that, and carries the question to it.

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"

	"github.com/routekit/routekit/filter"
)

// An authorizer is an exchange as the [filter.Authorizer] of its own filters.
type authorizer exchange

// Authorize carries a question to the auth server that Decide has located.
func (x *authorizer) Authorize(ctx context.Context, req *filter.AuthRequest) (filter.Verdict, error) {
	p := x.proxy
	if handler := p.handlerFor(req.Backend); handler != nil && req.Protocol == filter.AuthHTTP {
		return filter.HTTPAuthorizer{Transport: inProcess{p, handler, x.Request}}.Authorize(ctx, req)
	}
	if req.Address == "" {
		return filter.Verdict{}, errNoEndpoint
	}
	if req.Protocol == filter.AuthGRPC {
		if p.config.GRPCAuthorizer == nil {
			return filter.Verdict{}, errors.New("the proxy has no GRPCAuthorizer")
		}
		req.Proto, req.ClientCertificate = x.r.Proto, x.clientCertificate()
		if local, ok := x.r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok {
			req.LocalAddr = local.String()
		}
		return p.config.GRPCAuthorizer.Authorize(ctx, req)
	}
	pool := (*exchange)(x).poolsFor(&req.Request).acquire(poolKey{http2: req.HTTP2, gateway: x.Gateway, backend: req.Backend}, req.TLS)
	defer pool.release()
	return filter.HTTPAuthorizer{Transport: pool}.Authorize(ctx, req)
}

// clientCertificate returns the client's certificate if the listener's CAs vouch
// for it, and otherwise nil.
func (x *authorizer) clientCertificate() *x509.Certificate {
	state := x.r.TLS
	if state == nil || len(state.PeerCertificates) == 0 {
		return nil
	}
	leaf := state.PeerCertificates[0]
	if len(state.VerifiedChains) > 0 {
		return leaf
	}
	// With AllowInsecureFallback the handshake takes any certificate, and anyone
	// can make one in another's name.
	config, err := x.gateway.TLSConfig(x.Port).GetConfigForClient(&tls.ClientHelloInfo{ServerName: state.ServerName})
	if err != nil || config.ClientCAs == nil { // no pool would mean the system's
		return nil
	}
	options := x509.VerifyOptions{
		Roots:         config.ClientCAs,
		Intermediates: x509.NewCertPool(),
		KeyUsages:     []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}
	for _, c := range state.PeerCertificates[1:] {
		options.Intermediates.AddCert(c)
	}
	if _, err := leaf.Verify(options); err != nil {
		return nil
	}
	return leaf
}
