package xbackend

import (
	"cmp"
	"net"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/policy"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
	"github.com/routekit/routekit/target"
)

// This file repeats the rules of the CRD, because an object may have been built in Go
// or stored under Gateway API v1.6, which has fewer.

// A Destination is all that routes see of an XBackend. A change to the XBackend that
// leaves it alone recompiles no route, and proxies keep their connections.
type Destination struct {
	// Invalid is set if it must take no traffic.
	Invalid *status.Fault
	// External is the "host:port" to dial, or "" for the endpoints of a selector.
	External string
	Port     int
	Protocol Protocol
	TLS      *policy.TLS          // nil for plain text
	Sessions *target.SessionScope // shared by every rule that leads here

	unresolved *status.Fault
	assumed    []string
}

func (d *Destination) equal(e *Destination) bool {
	a, b := *d, *e
	a.TLS, b.TLS = nil, nil
	return reflect.DeepEqual(a, b) && d.TLS.Equal(e.TLS)
}

func compile(r *store.Reader, backend *api.XBackend, externalNames bool) *Destination {
	key, spec := backend.Key(), &backend.Spec
	d := &Destination{Port: spec.Port.Number, Protocol: Protocol(spec.Protocol)}
	if d.Port < 1 || d.Port > 65535 {
		d.refuse("port %d is not between 1 and 65535", d.Port)
	}
	switch {
	case spec.Type == "ExternalHostname" && spec.ExternalHostname != nil && spec.EndpointSelector == nil:
		d.setExternal(spec.ExternalHostname.Hostname, externalNames)
	case spec.Type != "EndpointSelector" || spec.EndpointSelector == nil || spec.ExternalHostname != nil:
		d.refuse("type %q is unknown, or lacks its settings, or has those of another", spec.Type)
	case len(spec.EndpointSelector.MatchLabels) == 0 || len(spec.EndpointSelector.MatchExpressions) > 0:
		d.refuse("endpointSelector needs matchLabels, and can have nothing else")
	}
	d.setTLS(r, key, &spec.TLS)
	d.Invalid = d.Invalid.And(d.Protocol.check(d.TLS != nil))
	if sessions := spec.SessionPersistence; sessions != nil {
		if spec.Type != "EndpointSelector" {
			d.refuse("only an EndpointSelector can have sessionPersistence")
		}
		d.Invalid = d.Invalid.And(status.FaultIn(status.Invalid, "sessionPersistence", sessions.Validate()))
		d.Sessions = &target.SessionScope{Persistence: *sessions, Rule: key.String()}
	}
	d.assumed = r.AssumedSince(0)
	return d
}

func (d *Destination) refuse(format string, args ...any) {
	d.Invalid = d.Invalid.And(status.Faultf(status.Invalid, format, args...))
}

var (
	dnsName = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`)
	// A C resolver also reads 127.1, 2130706433 and 0x7f000001 as IP addresses.
	endsInNumber = regexp.MustCompile(`(^|\.)([0-9]+|0x[0-9a-f]*)$`)
)

func (d *Destination) setExternal(hostname string, allowed bool) {
	switch {
	case !dnsName.MatchString(hostname) || endsInNumber.MatchString(hostname):
		d.refuse("hostname %q is an IP address, or is no DNS name in lower case", hostname)
	case strings.HasSuffix(hostname, ".cluster.local") || strings.HasSuffix(hostname, ".svc"):
		d.refuse("hostname %q is inside the cluster: refer to its Service", hostname)
	case !allowed:
		d.Invalid = d.Invalid.And(status.Faultf(status.NotAllowed, "the type is ExternalHostname, and external names are not allowed"))
	default:
		d.External = net.JoinHostPort(hostname, strconv.Itoa(d.Port))
	}
}

func (d *Destination) setTLS(r *store.Reader, key api.Key, settings *api.XBackendTLS) {
	mode := cmp.Or(settings.Mode, "None")
	switch {
	case mode != "None" && mode != "ServerOnly" && mode != "ClientAndServer":
		d.refuse("TLS mode %q is not supported", mode)
		return
	case (mode == "ClientAndServer") != (settings.ClientCertificateRef != nil):
		d.refuse("TLS mode ClientAndServer needs a clientCertificateRef, and no other mode can have one")
	}
	if mode == "None" {
		return
	}

	validation := settings.Validation
	if validation == nil { // v1.6 allows that
		host, _, _ := net.SplitHostPort(d.External)
		validation = &api.BackendValidation{WellKnownCACertificates: "System", Hostname: host}
	}
	var invalid, badCertificate *status.Fault
	d.TLS, invalid, d.unresolved = policy.NewTLS(r, key, validation)

	var certificate *store.KeyPair
	if ref := settings.ClientCertificateRef; ref != nil {
		certificate, badCertificate = r.Certificate(key, *ref, status.InvalidClientCertificateRef)
	}
	d.TLS.Own = &policy.OwnTLS{Certificate: certificate, ALPN: d.Protocol.alpn()}
	d.Invalid, d.unresolved = d.Invalid.And(invalid).And(badCertificate.WithReason(status.Invalid)), d.unresolved.And(badCertificate)
}
