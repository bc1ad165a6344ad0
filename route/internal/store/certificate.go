package store

import (
	"crypto/tls"
	"crypto/x509"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
)

// Listeners and policies refer to two sorts of certificates: one to present, which
// comes with its key, and those of the authorities to trust.

// A KeyPair is a certificate to present, with the Secret that it comes from.
type KeyPair struct {
	Secret api.Key
	TLS    tls.Certificate
}

// A parsedSecret is kept until its Secret changes, because parsing is slow and
// because a proxy keeps its connections for as long as the pointer stays the same.
type parsedSecret struct {
	exists      bool
	certificate *KeyPair // nil if it is not valid
}

func (s *Store) parseSecret(t *incr.Task, key api.Key) parsedSecret {
	secret, ok := s.Objects.Get(t, key).(*api.Secret)
	if !ok {
		return parsedSecret{}
	}
	certificate, err := tls.X509KeyPair(secret.Data["tls.crt"], secret.Data["tls.key"])
	if err != nil {
		return parsedSecret{exists: true} // the error may quote the Secret, so no status gets it
	}
	return parsedSecret{true, &KeyPair{key, certificate}}
}

// Certificate resolves a reference to a certificate and its key. One that is missing
// or bad gets the reason invalid. For a Secret that is assumed, both results are nil.
func (r *Reader) Certificate(from api.Key, ref api.ObjectRef, invalid status.Reason) (*KeyPair, *status.Fault) {
	key := spec.CertificateKey(ref, from.Namespace)
	if f := r.CheckReferenceGrant(from, key); f != nil {
		return nil, f
	}
	if !spec.IsCore(key, "Secret") {
		return nil, status.Faultf(invalid, "certificate %s has the kind %s, not Secret", key.Name, spec.KindName(key))
	}
	switch secret := r.store.keyPairs.Get(r.Task, key); {
	case secret.certificate != nil:
		return secret.certificate, nil
	case secret.exists:
		return nil, status.Faultf(invalid, "%s holds no PEM certificate in tls.crt with its key in tls.key", key)
	case r.Assume(key, "exists"):
		return nil, nil
	}
	return nil, status.Faultf(invalid, "%s does not exist", key)
}

// CACertificates are the authorities behind a list of references.
type CACertificates struct {
	Pool       *x509.CertPool
	Sources    []CASource    // those that resolve, since a pool cannot be read
	Unresolved *status.Fault // of any reference
	NoneValid  *status.Fault // set if no reference resolves
}

// A CASource is an object that holds authorities. One that is assumed has no PEM.
type CASource struct {
	Key api.Key
	PEM []byte
}

// add reports whether pem holds any certificate.
func (cas *CACertificates) add(key api.Key, pem []byte) bool {
	ok := cas.Pool.AppendCertsFromPEM(pem)
	if ok {
		cas.Sources = append(cas.Sources, CASource{key, pem})
	}
	return ok
}

// assumeCA reports whether a missing object is taken to exist.
func (r *Reader) assumeCA(cas *CACertificates, key api.Key) bool {
	ok := r.Assume(key, "exists")
	if ok {
		cas.Sources = append(cas.Sources, CASource{Key: key})
	}
	return ok
}

// CACertificates resolves references to authorities. A reference to a kind that
// cannot hold any gets the reason wrongKind.
func (r *Reader) CACertificates(from api.Key, refs []api.ObjectRef, wrongKind status.Reason) CACertificates {
	cas, anyValid := CACertificates{Pool: x509.NewCertPool()}, false
	for _, ref := range refs {
		f := r.addCACertificate(&cas, from, ref, wrongKind)
		anyValid, cas.Unresolved = anyValid || f == nil, cas.Unresolved.And(f)
	}
	if !anyValid {
		cas.NoneValid = status.Faultf(status.NoValidCACertificate, "no CA certificate is valid").And(cas.Unresolved)
	}
	return cas
}

func (r *Reader) addCACertificate(cas *CACertificates, from api.Key, ref api.ObjectRef, wrongKind status.Reason) *status.Fault {
	const entry = "ca.crt"
	key := spec.CertificateKey(ref, from.Namespace)
	if key.Group == api.GroupCertificates && key.Kind == "ClusterTrustBundle" {
		if r.LacksTrustBundles() {
			return status.Faultf(status.InvalidKind, "CA certificate %s is a ClusterTrustBundle, which the cluster does not serve", key.Name)
		}
		key.Namespace = ref.Namespace
		return r.addTrustBundle(cas, key)
	}
	if !spec.IsCore(key, "ConfigMap") && !spec.IsCore(key, "Secret") {
		return status.Faultf(wrongKind, "CA certificate %s has the kind %s, not ConfigMap, Secret or ClusterTrustBundle", key.Name, spec.KindName(key))
	}
	if f := r.CheckReferenceGrant(from, key); f != nil {
		return f
	}
	var pem []byte
	switch object := r.Get(key).(type) {
	case *api.ConfigMap:
		pem = spec.OrDefault([]byte(object.Data[entry]), object.BinaryData[entry])
	case *api.Secret:
		pem = object.Data[entry]
	default:
		if r.assumeCA(cas, key) {
			return nil
		}
		return status.Faultf(status.InvalidCACertificateRef, "%s does not exist", key)
	}
	if !cas.add(key, pem) {
		return status.Faultf(status.InvalidCACertificateRef, "%s holds no PEM certificate in %s", key, entry)
	}
	return nil
}

// LacksTrustBundles reports whether the cluster has no such kind as ClusterTrustBundle.
func (r *Reader) LacksTrustBundles() bool {
	return r.store.TrustBundleAPI != nil && !r.store.TrustBundleAPI()
}

// addTrustBundle needs no ReferenceGrant, since a bundle is there for the whole cluster.
func (r *Reader) addTrustBundle(cas *CACertificates, key api.Key) *status.Fault {
	if key.Namespace != "" {
		return status.Faultf(status.InvalidCACertificateRef, "the reference to ClusterTrustBundle %s cannot have a namespace", key.Name)
	}
	switch bundle, exists := r.Get(key).(*api.ClusterTrustBundle); {
	case exists && !cas.add(key, []byte(bundle.Spec.TrustBundle)):
		return status.Faultf(status.InvalidCACertificateRef, "%s holds no PEM certificate in trustBundle", key)
	case !exists && !r.assumeCA(cas, key):
		return status.Faultf(status.InvalidCACertificateRef, "%s does not exist", key)
	}
	return nil
}
