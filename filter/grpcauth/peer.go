package grpcauth

// A check describes the two ends of the client's connection as peers, in the
// forms that Envoy uses, since servers parse those.

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"net/netip"
	"net/url"
	"strings"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	authv3 "github.com/envoyproxy/go-control-plane/envoy/service/auth/v3"
)

// peer describes one end of a connection, or returns nil if nothing is known of it.
func peer(address string, certificate *x509.Certificate) *authv3.AttributeContext_Peer {
	p := &authv3.AttributeContext_Peer{Address: socketAddress(address)}
	if certificate != nil {
		p.Principal, p.Certificate = text(principal(certificate)), encodeCertificate(certificate)
	} else if p.Address == nil {
		return nil
	}
	return p
}

// socketAddress reads an IP address with or without a port. It returns nil for anything else.
func socketAddress(address string) *corev3.Address {
	at, err := netip.ParseAddrPort(address)
	if err != nil {
		ip, err := netip.ParseAddr(address)
		if err != nil {
			return nil
		}
		at = netip.AddrPortFrom(ip, 0)
	}
	return &corev3.Address{Address: &corev3.Address_SocketAddress{SocketAddress: &corev3.SocketAddress{
		Address:       at.Addr().Unmap().WithZone("").String(),
		PortSpecifier: &corev3.SocketAddress_PortValue{PortValue: uint32(at.Port())},
	}}}
}

// principal returns the first URI of c, else its first DNS name, else its subject.
func principal(c *x509.Certificate) string {
	switch {
	case len(c.URIs) > 0:
		return c.URIs[0].String()
	case len(c.DNSNames) > 0:
		return c.DNSNames[0]
	}
	// c.Subject would print its parts in an order of its own, and only one CN.
	var subject pkix.RDNSequence
	if _, err := asn1.Unmarshal(c.RawSubject, &subject); err != nil {
		return c.Subject.String()
	}
	return subject.String()
}

// encodeCertificate returns c as percent-encoded PEM. It holds no "+", which
// some decoders read as a space and others do not.
func encodeCertificate(c *x509.Certificate) string {
	block := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Raw})
	return strings.ReplaceAll(url.QueryEscape(string(block)), "+", "%20")
}
