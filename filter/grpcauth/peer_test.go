package grpcauth_test

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"net/url"
	"strings"
	"testing"

	authv3 "github.com/envoyproxy/go-control-plane/envoy/service/auth/v3"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
)

// attributes returns what a server receives for req.
func attributes(t *testing.T, req filter.AuthRequest) *authv3.AttributeContext {
	seen := make(chan *authv3.CheckRequest, 1)
	allow := replying(t, "status {}")
	a := serve(t, func(ctx context.Context, r *authv3.CheckRequest) (*authv3.CheckResponse, error) {
		seen <- r
		return allow(ctx, r)
	})
	req.Protocol = filter.AuthGRPC
	if _, err := a.Authorize(t.Context(), &req); err != nil {
		t.Fatal(err)
	}
	return (<-seen).GetAttributes()
}

func TestProtocolAndDestination(t *testing.T) {
	for proto, want := range map[string]string{"": "", "HTTP/1.0": "HTTP/1.0", "HTTP/1.1": "HTTP/1.1", "HTTP/2.0": "HTTP/2", "HTTP/3.0": "HTTP/3"} {
		got := attributes(t, filter.AuthRequest{Proto: proto, LocalAddr: "[2001:db8::1]:443"})
		at := got.GetDestination().GetAddress().GetSocketAddress()
		if got.GetRequest().GetHttp().GetProtocol() != want || at.GetAddress() != "2001:db8::1" || at.GetPortValue() != 443 {
			t.Errorf("for %q: got %v", proto, got)
		}
	}
}

func TestClientCannotSayThatTheBodyIsPartial(t *testing.T) {
	got := attributes(t, filter.AuthRequest{Request: match.Request{Header: match.HTTPHeader{"X-Envoy-Auth-Partial-Body": {"true"}}}})
	if value, ok := got.GetRequest().GetHttp().GetHeaders()["x-envoy-auth-partial-body"]; ok {
		t.Errorf("the server is told %q", value)
	}
}

func TestClientCertificate(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	commonName, organization := asn1.ObjectIdentifier{2, 5, 4, 3}, asn1.ObjectIdentifier{2, 5, 4, 10}
	subject := pkix.Name{ExtraNames: []pkix.AttributeTypeAndValue{{Type: commonName, Value: "alice"}, {Type: organization, Value: "Shop, Inc."}}}
	spiffe := &url.URL{Scheme: "spiffe", Host: "shop.test", Path: "/alice"}
	for want, template := range map[string]*x509.Certificate{
		"spiffe://shop.test/alice": {Subject: subject, DNSNames: []string{"a.test"}, URIs: []*url.URL{spiffe}},
		"a.test":                   {Subject: subject, DNSNames: []string{"a.test", "b.test"}},
		`O=Shop\, Inc.,CN=alice`:   {Subject: subject},
	} {
		der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
		if err != nil {
			t.Fatal(err)
		}
		certificate, err := x509.ParseCertificate(der)
		if err != nil {
			t.Fatal(err)
		}
		source := attributes(t, filter.AuthRequest{ClientCertificate: certificate}).GetSource()
		if source.GetPrincipal() != want {
			t.Errorf("the principal is %q, want %q", source.GetPrincipal(), want)
		}
		decoded, _ := url.PathUnescape(source.GetCertificate())
		if decoded != string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})) || strings.ContainsAny(source.GetCertificate(), " \n+/=") {
			t.Errorf("the certificate is %q", source.GetCertificate())
		}
	}
}
