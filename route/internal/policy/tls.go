package policy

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
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// A BackendTLSPolicy says how to check a backend, and the Gateway says which
// certificate to show it. So one policy gives a TLS configuration for each Gateway.

// TLS is the effect of one BackendTLSPolicy. It is safe for concurrent use.
type TLS struct {
	// Invalid is set if the backend must not be dialled.
	Invalid *status.Fault

	validation *api.BackendValidation
	roots      *x509.CertPool // nil for the system's

	mu      sync.Mutex
	configs map[api.Key]clientConfig // by Gateway
}

type clientConfig struct {
	certificate *tls.Certificate
	config      *tls.Config
}

func (p *Policy) compileTLS(r *store.Reader, settings *api.BackendTLSPolicySpec) {
	key, validation := p.Effect.key, &settings.Validation
	t := &TLS{validation: validation}
	p.Effect.targets, p.Effect.tls = settings.TargetRefs, t
	switch known := validation.WellKnownCACertificates; {
	case known == "" || len(validation.CACertificateRefs) > 0:
		var keys []api.Key
		for _, ref := range validation.CACertificateRefs {
			keys = append(keys, spec.LocalKey(ref, key.Namespace))
		}
		cas := r.CACertificates(key, keys, status.InvalidKind)
		t.roots, p.invalid, p.unresolved = cas.Pool, cas.NoneValid, cas.Unresolved
	case known != "System":
		p.invalid = status.Faultf(status.Invalid, "wellKnownCACertificates %q is not supported", known)
	}
	if validation.Hostname == "" {
		p.invalid = cmp.Or(p.invalid, status.Faultf(status.Invalid, "the policy has no hostname"))
	}
	if p.invalid != nil {
		t.Invalid = status.Faultf(p.invalid.Reason, "%s: %s", key, p.invalid.Message)
	}
}

func (t *TLS) equal(u *TLS) bool {
	if t == nil || u == nil {
		return t == u
	}
	return t.roots.Equal(u.roots) && reflect.DeepEqual(t.validation, u.validation) && reflect.DeepEqual(t.Invalid, u.Invalid)
}

// Config returns the configuration for a Gateway that shows the given certificate,
// or none for nil. It returns the same pointer until that certificate changes.
func (t *TLS) Config(gateway api.Key, certificate *tls.Certificate) *tls.Config {
	t.mu.Lock()
	defer t.mu.Unlock()
	c, ok := t.configs[gateway]
	if !ok || c.certificate != certificate {
		c = clientConfig{certificate, t.newConfig(certificate)}
		if t.configs == nil {
			t.configs = map[api.Key]clientConfig{}
		}
		t.configs[gateway] = c
	}
	return c.config
}

func (t *TLS) newConfig(certificate *tls.Certificate) *tls.Config {
	config := &tls.Config{MinVersion: tls.VersionTLS12, ServerName: t.validation.Hostname, RootCAs: t.roots}
	if certificate != nil {
		config.Certificates = []tls.Certificate{*certificate}
	}
	if len(t.validation.SubjectAltNames) > 0 {
		// crypto/tls can only check the name that it sent, so we take over.
		config.InsecureSkipVerify, config.VerifyConnection = true, t.verifyAltNames
	}
	return config
}

// verifyAltNames checks the backend's chain, and that its certificate holds one
// of the policy's subject alternative names.
func (t *TLS) verifyAltNames(state tls.ConnectionState) error {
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
