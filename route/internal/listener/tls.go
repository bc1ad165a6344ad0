package listener

import (
	"crypto/tls"
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// A listener that ends TLS names its own certificates. How it checks clients is
// the Gateway's choice for the whole port, also for the listeners of ListenerSets.

func (l *Listener) terminateTLS(r *store.Reader, p *Parent, frontend *api.FrontendTLS) {
	var settings api.ListenerTLS
	if l.Spec.TLS != nil {
		settings = *l.Spec.TLS
	}
	if settings.Mode != "" && settings.Mode != "Terminate" {
		l.unsupported = status.Faultf(status.UnsupportedValue, "protocol %s has no TLS mode %q", l.Spec.Protocol, settings.Mode)
		return
	}
	l.TLS = &tls.Config{MinVersion: tls.VersionTLS12}
	l.addCertificates(r, p.Key, settings.CertificateRefs)
	if l.Spec.Protocol == "HTTPS" {
		l.TLS.NextProtos = []string{"h2", "http/1.1"}
		l.checkClients(r, p.Gateway, clientValidation(frontend, l.Spec.Port))
	}
}

// addCertificates resolves the listener's certificates. One good one is enough.
func (l *Listener) addCertificates(r *store.Reader, parent api.Key, refs []api.ObjectRef) {
	var anyValid bool
	var unresolved *status.Fault
	for _, ref := range refs {
		certificate, f := r.Certificate(parent, ref, status.InvalidCertificateRef)
		anyValid, unresolved = anyValid || f == nil, unresolved.And(f)
		if certificate != nil {
			l.TLS.Certificates, l.KeyPairs = append(l.TLS.Certificates, certificate.TLS), append(l.KeyPairs, certificate)
		}
	}
	if len(refs) == 0 && !r.Assume(parent, "gets a certificate for listener "+l.Spec.Name+" in another way") {
		unresolved = status.Faultf(status.InvalidCertificateRef, "the listener names no certificate")
	}
	if !anyValid {
		l.noCertificate = unresolved
	}
	l.unresolved = unresolved.And(l.unresolved)
}

func (l *Listener) checkClients(r *store.Reader, gateway api.Key, validation *api.ClientValidation) {
	if validation == nil {
		return
	}
	cas := r.CACertificates(gateway, validation.CACertificateRefs, status.InvalidCACertificateKind)
	l.noCACertificate, l.unresolved = cas.NoneValid, l.unresolved.And(cas.Unresolved)
	l.ClientCAs, l.TLS.ClientCAs, l.TLS.ClientAuth = cas.Sources, cas.Pool, tls.RequireAndVerifyClientCert
	if isInsecure(validation) {
		l.TLS.ClientAuth = tls.RequestClientCert
	}
}

// clientValidation returns how a port's HTTPS listeners check clients, or nil.
func clientValidation(frontend *api.FrontendTLS, port int) *api.ClientValidation {
	if frontend == nil {
		return nil
	}
	for _, p := range frontend.PerPort {
		if p.Port == port {
			return p.TLS.Validation
		}
	}
	return frontend.Default.Validation
}

func isInsecure(validation *api.ClientValidation) bool {
	return validation != nil && validation.Mode == "AllowInsecureFallback"
}

func allowsInsecureClients(frontend *api.FrontendTLS) bool {
	return frontend != nil && (isInsecure(frontend.Default.Validation) ||
		slices.ContainsFunc(frontend.PerPort, func(p api.PortTLS) bool { return isInsecure(p.TLS.Validation) }))
}
