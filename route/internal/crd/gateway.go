package crd

import (
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/document"
	"github.com/routekit/routekit/route/internal/schema"
)

var gatewayClassSpec = object(fields{
	"controllerName": text(1, 253).Where(format(isControllerName, "a domain and a path, such as example.com/gateway")).Required(),
	"parametersRef":  objectRef,
	"description":    text(0, 64),
})

var gatewaySpec = object(fields{
	"gatewayClassName": objectName.Required(),
	"listeners":        listeners(listener.Where(schema.NewIn(v17, filtersSuitProtocol))),
	"addresses":        list(address, 0, 16).Where(addressesDiffer),
	"defaultScope":     scope,
	"allowedListeners": object(fields{
		"namespaces": namespaces(enum("All", "Selector", "Same", "None").Default("None")),
	}),
	"infrastructure": object(fields{
		"labels":        schema.Map(labelValue, 8).Where(infrastructureKeys),
		"annotations":   options.Where(infrastructureKeys),
		"parametersRef": localRef,
	}),
	"tls": object(fields{
		"backend": object(fields{"clientCertificateRef": secretRef}),
		"frontend": object(fields{
			"default": clientTLS.Required(),
			"perPort": list(object(fields{"port": port.Required(), "tls": clientTLS.Required()}), 0, 64).Where(unique("port")),
		}),
	}),
})

var listenerSetSpec = object(fields{
	"parentRef": gatewayRef.Required(),
	"listeners": listeners(listener), // this CRD allows filters with any protocol
})

func listeners(item schema.Schema) schema.Schema {
	return list(item, 1, 64).Where(unique("name"), unique("port", "protocol", "hostname")).Required()
}

var listener = object(fields{
	"name":     subdomain.Required(),
	"hostname": hostname,
	"port":     port.Required(),
	"protocol": text(1, 255).Where(format(isProtocol, "a protocol, such as HTTP, HTTPS, TLS, TCP, UDP or example.com/Own")).Required(),
	"tls": object(fields{
		"mode":            enum("Terminate", "Passthrough").Default("Terminate"),
		"certificateRefs": list(secretRef, 0, 64),
		"options":         options,
	}).Where(terminationHasCertificate),
	"allowedRoutes": object(fields{
		"namespaces": namespaces(enum("All", "Selector", "Same").Default("Same")),
		"kinds":      list(object(fields{"group": group.Default(api.GroupGateway), "kind": kind.Required()}), 0, 8),
	}).Default("{}"),
	"filters": object(fields{"requests": list(listenerFilter, 0, 16)}).Since(experimental).Added(v17),
}).Where(suitsProtocol)

func namespaces(from schema.Schema) schema.Schema {
	return object(fields{"from": from, "selector": labelSelector}).Default("{}")
}

var labelSelector = object(fields{
	"matchLabels": schema.Map(anyText.Where(meant), unlimited),
	"matchExpressions": list(object(fields{
		"key":      anyText.Required(),
		"operator": anyText.Required(),
		"values":   list(anyText.Where(meant), 0, unlimited),
	}), 0, unlimited),
})

var address = object(fields{
	"type":  text(1, 253).Where(format(isAddressType, "IPAddress, Hostname, NamedAddress or a domain and a path")).Default("IPAddress"),
	"value": text(0, 253),

	"routability": text(0, 253).Where(format(isRoutability, `"", Cluster, or a name with a domain other than k8s.io, such as example.com/vpn`)).
		Since(experimental).Added(v17),
}).Where(addressSuitsType)

var clientTLS = object(fields{
	"validation": object(fields{
		"caCertificateRefs": list(objectRef.Where(schema.NewIn(v17, schema.From(experimental, bundleHasNoNamespace))), 1, 16).Required(),
		"mode":              enum("AllowValidOnly", "AllowInsecureFallback").Default("AllowValidOnly"),
	}),
})

var infrastructureKeys = keys(func(s string) bool { return isQualifiedName(s, 252) })

func terminationHasCertificate(r *report, tls *node) {
	refs, own := tls.Get("certificateRefs"), tls.Get("options")
	if tls.Str("mode") == "Terminate" && isEmpty(refs) && isEmpty(own) {
		r.Missing(tls, "certificateRefs", "mode Terminate, the default, needs certificateRefs or options")
	}
}

// isEmpty reports whether a collection is absent, or valid and without items.
func isEmpty(n *node) bool { return n == nil || len(n.Items) == 0 && !n.Rejected }

func suitsProtocol(r *report, listener *node) {
	protocol, tls := listener.Str("protocol"), listener.Get("tls")
	switch protocol {
	case "HTTP", "TCP", "UDP":
		if tls != nil {
			r.Errorf(tls, "is not allowed with protocol %s; use HTTPS or TLS", protocol)
		}
		if host := listener.Get("hostname"); host != nil && protocol != "HTTP" {
			r.Errorf(host, "is not allowed with protocol %s, which carries no hostname", protocol)
		}
	case "HTTPS":
		if tls.Str("mode") == "Passthrough" {
			r.Errorf(tls.Get("mode"), "must be Terminate with protocol HTTPS; Passthrough needs protocol TLS")
		}
	case "TLS":
		if tls == nil {
			r.Missing(listener, "tls", "this field is required with protocol TLS")
		}
	}
}

func filtersSuitProtocol(r *report, listener *node) {
	filters, protocol := valid(listener, "filters"), valid(listener, "protocol")
	if filters != nil && protocol != nil && protocol.Text != "HTTP" && protocol.Text != "HTTPS" {
		r.Errorf(filters, "is not allowed with protocol %s; use HTTP or HTTPS", protocol.Text)
	}
}

func bundleHasNoNamespace(r *report, ref *node) {
	if ref.Str("group") == api.GroupCertificates && ref.Str("kind") == "ClusterTrustBundle" && ref.Has("namespace") {
		r.Errorf(ref.Get("namespace"), "is not allowed for a ClusterTrustBundle, which is in no namespace")
	}
}

func isRoutability(s string) bool {
	domain, name, _ := strings.Cut(s, "/")
	own := isSubdomain(domain) && !strings.HasSuffix("."+domain, ".k8s.io") && name != "" && !strings.Contains(name, "\n")
	return s == "" || s == "Cluster" || own
}

func addressSuitsType(r *report, address *node) {
	value := valid(address, "value")
	switch addressType := address.Str("type"); {
	case value == nil:
	case addressType == "IPAddress" && !isSloppyIP(value.Text):
		r.Errorf(value, "%s is not an IP address; for a name, set type to Hostname", document.Quote(value.Text))
	case addressType == "Hostname":
		format(isHostname, wantHostname)(r, value)
	}
}

func addressesDiffer(r *report, addresses *node) {
	seen := make(map[[2]string]bool)
	for _, address := range addresses.Items {
		id := [2]string{address.Str("type"), address.Str("value")}
		if seen[id] && address.Has("value") && (id[0] == "IPAddress" || id[0] == "Hostname") {
			r.Errorf(address, "repeats an earlier address")
		}
		seen[id] = true
	}
}
