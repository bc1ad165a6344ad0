package proxy_test

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"net/netip"
	"testing"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/route/proxy"
)

func TestAuthServerLearnsOfTheConnection(t *testing.T) {
	server, alice, impostor := newCert(t, "a.test"), newCert(t, "alice"), newCert(t, "alice")
	describe := authorizerFunc(func(req *filter.AuthRequest) filter.Verdict {
		client := "nobody"
		if req.ClientCertificate != nil {
			client = req.ClientCertificate.Subject.CommonName
		}
		local, _ := netip.ParseAddrPort(req.LocalAddr)
		gatewaysEnd := local.Addr().IsLoopback() && req.LocalAddr != req.Request.RemoteAddr
		return filter.Verdict{Denial: filter.Answer{Body: fmt.Sprint(req.Proto, " ", client, " ", gatewaysEnd)}}
	})
	for _, tt := range []struct {
		mode   string
		client cert
		http2  bool
		want   string
	}{
		{"AllowValidOnly", alice, false, "HTTP/1.1 alice"},
		{"AllowValidOnly", alice, true, "HTTP/2.0 alice"},
		{"AllowInsecureFallback", alice, true, "HTTP/2.0 alice"},
		{"AllowInsecureFallback", impostor, true, "HTTP/2.0 nobody"},
		{"AllowInsecureFallback", cert{}, false, "HTTP/1.1 nobody"},
	} {
		r := newRig(t, proxy.Config{GRPCAuthorizer: describe})
		r.service("auth", "", deadAddress(t))
		r.backend("web", say("in"))
		edge := manifest("Gateway", "edge", fmt.Sprintf("spec: {gatewayClassName: example, listeners: [%s], tls: {frontend: {default: {validation: {mode: %s, %s}}}}}",
			httpsListener("a.test", 443), tt.mode, caRef("alice")))
		r.load(edge, server.manifests(), alice.manifests(), onEdge("HTTPRoute", "{"+authFilter("protocol: GRPC, grpc: {}")+", "+to("web")+"}"))
		config := trusting(server)
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &tt.client.Certificate, nil }
		client := r.newClient(&http.Transport{TLSClientConfig: config, ForceAttemptHTTP2: tt.http2})
		read(client.Get("https://a.test/")).want(t, "403 "+tt.want+" true")
	}
}
