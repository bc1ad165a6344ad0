package route

import (
	"crypto/tls"
	"crypto/x509"

	"github.com/routekit/routekit/route/api"
)

// A keyPair is a parsed Secret. The Compiler keeps it until the Secret changes,
// since parsing a thousand of them for each change of a Gateway would be slow.
type keyPair struct {
	certificate tls.Certificate
	valid       bool
}

// keyPair resolves a reference to a certificate. It returns neither a pair nor a
// fault for a Secret that is assumed.
func (j *job) keyPair(from api.Key, ref api.ObjectRef, reason string) (*keyPair, *fault) {
	key := certificateKey(ref, from.Namespace)
	if f := j.permit(from, key); f != nil {
		return nil, f
	}
	if !isCore(key, "Secret") {
		return nil, faultf(reason, "certificate %s has the kind %s, not Secret", key.Name, kindName(key))
	}
	secret, ok := j.get(key).(*api.Secret)
	switch {
	case !ok && j.assumes(key, "exists"):
		return nil, nil
	case !ok:
		return nil, faultf(reason, "%s does not exist", key)
	}
	pair := j.keyPairs[key]
	if pair == nil {
		// The error is left out of the status, as it may quote the Secret.
		certificate, err := tls.X509KeyPair(secret.Data["tls.crt"], secret.Data["tls.key"])
		pair = &keyPair{certificate, err == nil}
		j.keyPairs[key] = pair
	}
	if !pair.valid {
		return nil, faultf(reason, "%s holds no PEM certificate in tls.crt with its key in tls.key", key)
	}
	return pair, nil
}

// authorities are the CA certificates behind a list of references.
type authorities struct {
	pool       *x509.CertPool
	usable     bool // some reference resolved
	unresolved *fault
}

// missing is the fault of having no authority at all.
func (a authorities) missing() *fault {
	if a.usable {
		return nil
	}
	return faultf("NoValidCACertificate", "no CA certificate is valid").and(a.unresolved)
}

// authorities resolves references to CA certificates. A reference to another
// kind than ConfigMap and Secret gets the reason badKind.
func (j *job) authorities(from api.Key, keys []api.Key, badKind string) authorities {
	a := authorities{pool: x509.NewCertPool()}
	for _, key := range keys {
		f := j.addAuthority(a.pool, from, key, badKind)
		a.usable, a.unresolved = a.usable || f == nil, a.unresolved.and(f)
	}
	return a
}

func (j *job) addAuthority(pool *x509.CertPool, from, key api.Key, badKind string) *fault {
	const entry, invalid = "ca.crt", "InvalidCACertificateRef"
	if !isCore(key, "ConfigMap") && !isCore(key, "Secret") {
		return faultf(badKind, "CA certificate %s has the kind %s, not ConfigMap or Secret", key.Name, kindName(key))
	}
	if f := j.permit(from, key); f != nil {
		return f
	}
	var pem []byte
	switch object := j.get(key).(type) {
	case *api.ConfigMap:
		pem = orDefault([]byte(object.Data[entry]), object.BinaryData[entry])
	case *api.Secret:
		pem = object.Data[entry]
	default:
		if j.assumes(key, "exists") {
			return nil
		}
		return faultf(invalid, "%s does not exist", key)
	}
	if !pool.AppendCertsFromPEM(pem) {
		return faultf(invalid, "%s holds no PEM certificate in %s", key, entry)
	}
	return nil
}
