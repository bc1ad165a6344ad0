package wire

// This file reads from the manifests which echo servers are needed, and opens
// their ports. What they say is in echo.go.

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

// backends are the echo servers of one load.
type backends struct {
	certificates []tls.Certificate     // of the manifests' Secrets
	fallback     tls.Certificate       // for manifests without any
	current      atomic.Pointer[trial] // nil between queries

	ctx     context.Context // closes every socket
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func startBackends(objects []api.Object, ip netip.Addr) (*backends, []*api.EndpointSlice, error) {
	fallback, err := selfSigned()
	if err != nil {
		return nil, nil, err
	}
	b := &backends{certificates: certificatesOf(objects), fallback: fallback}
	b.ctx, b.cancel = context.WithCancel(context.Background())
	var slices []*api.EndpointSlice
	for _, object := range objects {
		var slice *api.EndpointSlice
		var ports []api.ServicePort
		var echoOn func(api.ServicePort) *echo
		switch o := object.(type) {
		case *api.Service:
			if o.Spec.Type != "ExternalName" {
				slice, ports = newSlice(o, "kubernetes.io/service-name", "-echo", ip), o.Spec.Ports
				echoOn = func(port api.ServicePort) *echo { return newEcho(b, o, port, objects) }
			}
		case *api.XBackend:
			if o.Spec.EndpointSelector != nil {
				slice, ports = newSlice(o, "routekit/xbackend", "-xbackend", ip), []api.ServicePort{{Protocol: "TCP"}, {Protocol: "UDP"}}
				echoOn = func(api.ServicePort) *echo { return newXBackendEcho(b, o) }
			}
		}
		if slice == nil {
			continue
		}
		for _, port := range ports {
			protocol := cmp.Or(port.Protocol, "TCP")
			number, err := b.open(echoOn(port), protocol, ip)
			if err != nil {
				b.close()
				return nil, nil, err
			}
			slice.Ports = append(slice.Ports, target.EndpointPort{Name: port.Name, Protocol: protocol, Port: number})
		}
		slices = append(slices, slice)
	}
	return b, slices, nil
}

// newSlice returns a slice without ports, whose label names its backend.
func newSlice(backend api.Object, label, suffix string, ip netip.Addr) *api.EndpointSlice {
	slice := &api.EndpointSlice{Metadata: api.ObjectMeta{
		Namespace: backend.Meta().Namespace,
		Name:      backend.Meta().Name + suffix,
		Labels:    map[string]string{label: backend.Meta().Name},
	}}
	slice.AddressType = "IPv4"
	if ip.Is6() {
		slice.AddressType = "IPv6"
	}
	slice.Endpoints = []target.Endpoint{{Addresses: []string{ip.String()}, Conditions: target.EndpointConditions{Ready: new(true)}}}
	return slice
}

// newEcho returns the server for one port of a Service.
func newEcho(b *backends, service *api.Service, port api.ServicePort, objects []api.Object) *echo {
	meta := &service.Metadata
	e := &echo{backends: b, name: target.BackendRef{Namespace: meta.Namespace, Name: meta.Name, Port: port.Port}.String()}
	for _, object := range objects {
		policy, ok := object.(*api.BackendTLSPolicy)
		if !ok || policy.Metadata.Namespace != meta.Namespace {
			continue
		}
		for _, ref := range policy.Spec.TargetRefs {
			if ref.Group == "" && ref.Kind == "Service" && ref.Name == meta.Name && cmp.Or(ref.SectionName, port.Name) == port.Name {
				e.needsTLS = true
				e.needsPublicCertificate = e.needsPublicCertificate || policy.Spec.Validation.WellKnownCACertificates == "System"
			}
		}
	}
	return e
}

func newXBackendEcho(b *backends, backend *api.XBackend) *echo {
	settings := &backend.Spec.TLS
	e := &echo{backends: b, name: target.BackendRef{Namespace: backend.Metadata.Namespace, Name: backend.Metadata.Name}.String()}
	e.needsTLS = cmp.Or(settings.Mode, "None") != "None"
	e.needsPublicCertificate = e.needsTLS && (settings.Validation == nil || settings.Validation.WellKnownCACertificates == "System")
	return e
}

// open serves e on a free port, and returns its number.
func (b *backends) open(e *echo, protocol string, ip netip.Addr) (int, error) {
	address := netip.AddrPortFrom(ip, 0)
	if protocol == "UDP" {
		conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(address))
		if err != nil {
			return 0, err
		}
		b.run(conn.Close, func() { e.serveDatagrams(conn) })
		return conn.LocalAddr().(*net.UDPAddr).Port, nil
	}
	l, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(address))
	if err != nil {
		return 0, err
	}
	b.run(l.Close, func() {
		for {
			conn, err := l.Accept()
			if err != nil {
				return
			}
			b.run(conn.Close, func() { e.serve(conn, false) })
		}
	})
	return l.Addr().(*net.TCPAddr).Port, nil
}

// run serves a socket in the background, and closes it when serve returns or
// the backends close.
func (b *backends) run(closeSocket func() error, serve func()) {
	b.running.Go(func() {
		defer context.AfterFunc(b.ctx, func() { _ = closeSocket() })()
		serve()
		_ = closeSocket()
	})
}

func (b *backends) close() {
	b.cancel()
	b.running.Wait()
}

func certificatesOf(objects []api.Object) (certificates []tls.Certificate) {
	for _, object := range objects {
		if secret, ok := object.(*api.Secret); ok {
			// Tests hold broken Secrets on purpose.
			if pair, err := tls.X509KeyPair(secret.Data["tls.crt"], secret.Data["tls.key"]); err == nil {
				certificates = append(certificates, pair)
			}
		}
	}
	return certificates
}

func selfSigned() (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{NotAfter: time.Now().AddDate(1, 0, 0)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}
