package route

import (
	"crypto/tls"
	"fmt"
	"slices"

	"github.com/routekit/routekit/route/api"
)

// TLSConfig returns the server configuration for a port. For each handshake it
// picks the listener by the server name, and with it the certificate and the
// check of the client's. HTTPS listeners offer h2 and http/1.1. The handshake
// fails for a name that no listener on the port terminates TLS for.
func (g *Gateway) TLSConfig(port int) *tls.Config {
	return &tls.Config{
		MinVersion: tls.VersionTLS12,
		GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			l := g.Listener(port, hello.ServerName)
			if l == nil || l.tls == nil || !l.Programmed {
				return nil, fmt.Errorf("route: no certificate on port %d for server name %q", port, hello.ServerName)
			}
			return l.tls, nil
		},
	}
}

// terminateTLS resolves the certificates of a listener that ends TLS.
func (j *job) terminateTLS(l *listenerState, p *parent, gateway *api.Gateway) {
	if p.assumed {
		return
	}
	var spec api.ListenerTLS
	if l.spec.TLS != nil {
		spec = *l.spec.TLS
	}
	if spec.Mode != "" && spec.Mode != "Terminate" {
		l.unsupported = faultf("UnsupportedValue", "protocol %s has no TLS mode %q", l.spec.Protocol, spec.Mode)
		return
	}
	l.tls = &tls.Config{MinVersion: tls.VersionTLS12}
	j.addCertificates(l, p.key, spec.CertificateRefs)
	if l.spec.Protocol == "HTTPS" {
		l.tls.NextProtos = []string{"h2", "http/1.1"}
		j.checkClients(l, clientValidation(gateway, l.spec.Port))
	}
}

func (j *job) addCertificates(l *listenerState, from api.Key, refs []api.ObjectRef) {
	const invalid = "InvalidCertificateRef"
	var usable bool
	var unresolved *fault
	for _, ref := range refs {
		pair, f := j.keyPair(from, ref, invalid)
		usable, unresolved = usable || f == nil, unresolved.and(f)
		if pair != nil {
			l.tls.Certificates = append(l.tls.Certificates, pair.certificate)
		}
	}
	if len(refs) == 0 && !j.assumes(from, "gets a certificate for listener "+l.spec.Name+" in another way") {
		unresolved = faultf(invalid, "the listener names no certificate")
	}
	if !usable {
		l.noCertificate = unresolved
	}
	l.unresolved = unresolved.and(l.unresolved)
}

func (j *job) checkClients(l *listenerState, validation *api.ClientValidation) {
	if validation == nil {
		return
	}
	var keys []api.Key
	for _, ref := range validation.CACertificateRefs {
		keys = append(keys, certificateKey(ref, j.key.Namespace))
	}
	trusted := j.authorities(j.key, keys, "InvalidCACertificateKind")
	l.noAuthority, l.unresolved = trusted.missing(), l.unresolved.and(trusted.unresolved)
	l.tls.ClientCAs, l.tls.ClientAuth = trusted.pool, tls.RequireAndVerifyClientCert
	if isInsecure(validation) {
		l.tls.ClientAuth = tls.RequestClientCert
	}
}

// clientValidation returns how a port's HTTPS listeners check clients, or nil.
func clientValidation(gateway *api.Gateway, port int) *api.ClientValidation {
	frontend := gateway.Spec.TLS.Frontend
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

func allowsInsecureClients(gateway *api.Gateway) bool {
	frontend := gateway.Spec.TLS.Frontend
	return frontend != nil && (isInsecure(frontend.Default.Validation) ||
		slices.ContainsFunc(frontend.PerPort, func(p api.PortTLS) bool { return isInsecure(p.TLS.Validation) }))
}
