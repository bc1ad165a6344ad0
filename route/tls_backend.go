package route

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/routekit/routekit/route/api"
)

// BackendTLS returns the client configuration for a backend, or nil if no
// BackendTLSPolicy applies. After an error the backend must not be dialled.
//
// The pointer stays the same for as long as a [Compiler] sees no change to the
// policy or the Gateway's client certificate, so it can key a connection pool.
// Clone it before changing it.
func (g *Gateway) BackendTLS(b *Backend) (*tls.Config, error) {
	if b.isZero() {
		return nil, errNoSuchBackend
	}
	g = g.orEmpty()
	t := b.extras.tls
	switch {
	case t == nil:
		return nil, nil
	case t.invalid != nil:
		return nil, t.invalid
	case g.clientFault != nil:
		return nil, g.clientFault
	}
	return t.configFor(g), nil
}

// clientCertificate resolves the certificate that a Gateway shows to backends.
func (j *job) clientCertificate(gateway *api.Gateway) (*keyPair, *fault) {
	ref := gateway.Spec.TLS.Backend.ClientCertificateRef
	if ref == nil {
		return nil, nil
	}
	return j.keyPair(j.key, *ref, "InvalidClientCertificateRef")
}

// A backendTLS is the effect of one BackendTLSPolicy.
type backendTLS struct {
	validation *api.BackendValidation
	roots      *x509.CertPool // nil for the system's
	invalid    *fault

	mu      sync.Mutex
	configs map[api.Key]clientConfig // by Gateway
}

type clientConfig struct {
	certificate *keyPair
	config      *tls.Config
}

func (j *job) compileBackendTLS(object *api.BackendTLSPolicy) *policy {
	validation := &object.Spec.Validation
	p := &policy{object: object, tls: &backendTLS{validation: validation}}
	switch known := validation.WellKnownCACertificates; {
	case known == "" || len(validation.CACertificateRefs) > 0:
		var keys []api.Key
		for _, ref := range validation.CACertificateRefs {
			keys = append(keys, localKey(ref, j.key.Namespace))
		}
		trusted := j.authorities(j.key, keys, "InvalidKind")
		p.tls.roots, p.invalid, p.unresolved = trusted.pool, trusted.missing(), trusted.unresolved
	case known != "System":
		p.invalid = faultf("Invalid", "wellKnownCACertificates %q is not supported", known)
	}
	if validation.Hostname == "" {
		p.invalid = cmp.Or(p.invalid, faultf("Invalid", "the policy has no hostname"))
	}
	if p.invalid != nil {
		p.tls.invalid = faultf(p.invalid.reason, "%s: %s", j.key, p.invalid.message)
	}
	p.assumed = j.assumedSince(0)
	return p
}

func (t *backendTLS) equal(u *backendTLS) bool {
	if t == nil || u == nil {
		return t == u
	}
	return t.roots.Equal(u.roots) && reflect.DeepEqual(t.validation, u.validation) && reflect.DeepEqual(t.invalid, u.invalid)
}

func (t *backendTLS) configFor(g *Gateway) *tls.Config {
	t.mu.Lock()
	defer t.mu.Unlock()
	c, ok := t.configs[g.Key]
	if !ok || c.certificate != g.clientCert {
		c = clientConfig{g.clientCert, t.newConfig(g.clientCert)}
		if t.configs == nil {
			t.configs = map[api.Key]clientConfig{}
		}
		t.configs[g.Key] = c
	}
	return c.config
}

func (t *backendTLS) newConfig(client *keyPair) *tls.Config {
	config := &tls.Config{MinVersion: tls.VersionTLS12, ServerName: t.validation.Hostname, RootCAs: t.roots}
	if client != nil {
		config.Certificates = []tls.Certificate{client.certificate}
	}
	if len(t.validation.SubjectAltNames) > 0 {
		// crypto/tls can only check the name that it sent, so we take over.
		config.InsecureSkipVerify, config.VerifyConnection = true, t.verifyAltNames
	}
	return config
}

// verifyAltNames checks the backend's chain, and that its certificate holds one
// of the policy's subject alternative names.
func (t *backendTLS) verifyAltNames(state tls.ConnectionState) error {
	if len(state.PeerCertificates) == 0 {
		return errors.New("route: the backend sent no certificate")
	}
	leaf, intermediates := state.PeerCertificates[0], x509.NewCertPool()
	for _, certificate := range state.PeerCertificates[1:] {
		intermediates.AddCert(certificate)
	}
	if _, err := leaf.Verify(x509.VerifyOptions{Roots: t.roots, Intermediates: intermediates}); err != nil {
		return err
	}
	if !slices.ContainsFunc(t.validation.SubjectAltNames, func(name api.SubjectAltName) bool { return holdsName(leaf, name) }) {
		return fmt.Errorf("route: the certificate of %s has none of the policy's subjectAltNames", t.validation.Hostname)
	}
	return nil
}

func holdsName(leaf *x509.Certificate, name api.SubjectAltName) bool {
	switch {
	case name.Type == "URI":
		return slices.ContainsFunc(leaf.URIs, func(u *url.URL) bool { return u.String() == name.URI })
	case name.Type != "Hostname":
		return false
	case strings.HasPrefix(name.Hostname, "*."):
		return slices.ContainsFunc(leaf.DNSNames, func(held string) bool {
			return strings.HasSuffix(strings.ToLower(held), name.Hostname[1:])
		})
	}
	return leaf.VerifyHostname(name.Hostname) == nil
}
