package route_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"math/big"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

var apiVersions = map[string]string{
	"Service": "v1", "Secret": "v1", "ConfigMap": "v1", "Namespace": "v1",
	"EndpointSlice":         "discovery.k8s.io/v1",
	"XBackendTrafficPolicy": "gateway.networking.x-k8s.io/v1alpha1",
	"XBackend":              "gateway.networking.x-k8s.io/v1alpha1",
	"XTelemetryPolicy":      "gateway.networking.x-k8s.io/v1alpha1",
	"ClusterTrustBundle":    "certificates.k8s.io/v1",
	"DirectResponse":        "gateway.kgateway.dev/v1alpha1",
	"Route":                 "serving.knative.dev/v1",
}

// build makes an object from its kind and the YAML of its metadata and its rest.
func build(t testing.TB, kind, metadata, rest string, args ...any) api.Object {
	t.Helper()
	version, ok := apiVersions[kind]
	if strings.HasSuffix(kind, "Carrier") {
		version = api.GroupRoutekit + "/v1"
	} else if !ok {
		version = "gateway.networking.k8s.io/v1"
	}
	text := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {%s}, %s}", version, kind, metadata, fmt.Sprintf(rest, args...))
	objects, err := route.Parse(kind+".yaml", []byte(text))
	if err != nil || len(objects) != 1 {
		t.Fatalf("%s\ngives %d objects: %v", text, len(objects), err)
	}
	return objects[0]
}

// edge is the Gateway default/edge with the given listeners and further spec.
func edge(t testing.TB, listeners string, more ...string) api.Object {
	t.Helper()
	return build(t, "Gateway", "name: edge", "spec: {gatewayClassName: c, listeners: [%s], %s}", listeners, strings.Join(more, ", "))
}

const plainListener = "{name: http, port: 80, protocol: HTTP}"

// onEdge is a route on default/edge with the given rules.
func onEdge(t testing.TB, kind, name, rules string) api.Object {
	t.Helper()
	return build(t, kind, "name: "+name, "spec: {parentRefs: [{name: edge}], rules: [%s]}", rules)
}

func service(t testing.TB, name string) api.Object {
	t.Helper()
	return build(t, "Service", "name: "+name, "spec: {ports: [{name: main, port: 80}]}")
}

func edgeOf(objects []api.Object, opts ...route.Option) *route.Gateway {
	return route.Compile(objects, opts...).Gateway("default", "edge")
}

// request makes a GET request. Headers come as names and values in turn.
func request(target string, headers ...string) *match.Request {
	r := httptest.NewRequest("", target, nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	return new(match.FromHTTP(r))
}

// brief spells a condition as "Status/Reason".
func brief(conditions api.Conditions, conditionType string) string {
	c := conditions.Get(conditionType)
	return c.Status + "/" + c.Reason
}

func routeConditions(table *route.Table, object api.Object) api.Conditions {
	return table.Status(object.Key()).(*api.RouteStatus).Parents[0].Conditions
}

// An identity is a self-signed certificate, which is also its own authority.
type identity struct {
	certPEM, keyPEM []byte
	pair            tls.Certificate
}

// newIdentity makes a certificate for DNS names and URIs.
func newIdentity(t testing.TB, names ...string) identity {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true}
	template.Subject.CommonName = names[0]
	for _, name := range names {
		if u, err := url.Parse(name); err == nil && u.Scheme != "" {
			template.URIs = append(template.URIs, u)
		} else {
			template.DNSNames = append(template.DNSNames, name)
		}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err != nil {
		t.Fatal(err)
	}
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		t.Fatal(err)
	}
	return identity{
		certPEM: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
		keyPEM:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}),
		pair:    tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key},
	}
}

func (id identity) secret(name string) *api.Secret {
	return &api.Secret{
		Metadata: api.ObjectMeta{Namespace: "default", Name: name},
		Data:     api.SecretData{"tls.crt": id.certPEM, "tls.key": id.keyPEM},
	}
}

func (id identity) authority(name string) *api.ConfigMap {
	return &api.ConfigMap{
		Metadata: api.ObjectMeta{Namespace: "default", Name: name},
		Data:     map[string]string{"ca.crt": string(id.certPEM)},
	}
}
