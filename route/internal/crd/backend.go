package crd

import (
	"strings"

	"github.com/routekit/routekit/route/internal/schema"
)

var backendSpec = object(fields{
	"type":     enum("ExternalHostname").OrAdded(v17, "EndpointSelector").Required(),
	"protocol": enum("TCP", "HTTP", "HTTP2", "HTTP11", "H2C", "MCP").OrAdded(v17, "GRPC", "WSS"),
	"port": object(fields{
		"name":   anyText.Where(noPortName).Removed(v17),
		"port":   port.Required().Removed(v17).Elsewhere("number"),
		"number": port.Required().Added(v17).Elsewhere("port"),
	}).Required(),
	"externalHostname": object(fields{
		"hostname": subdomain.Where(format(isExternal, "outside the cluster")).Required(),
	}),
	"endpointSelector": object(fields{
		"matchLabels": schema.Map(labelValue, 64).Where(labelKeys, notEmpty).Required(),
	}).Added(v17),
	"sessionPersistence": sessionPersistence.Added(v17),
	"tls":                backendTLS.Becomes(v17, backendTLS.Where(validationSuitsMode).Default("{mode: None}")),
}).Where(
	schema.Union("type", map[string]string{"externalHostname": "ExternalHostname", "endpointSelector": "EndpointSelector"}),
	schema.NewIn(v17, onlyWhen("type", "EndpointSelector", "sessionPersistence")),
	schema.NewIn(v17, tlsSuitsProtocol),
)

var backendTLS = object(fields{
	"mode":                 enum("None", "ServerOnly", "ClientAndServer").Required(),
	"clientCertificateRef": secretRef,
	"validation":           backendValidation,
}).Where(schema.Union("mode", map[string]string{"clientCertificateRef": "ClientAndServer"}))

func isExternal(host string) bool { return !strings.HasSuffix(host, ".cluster.local") }

// noPortName follows the CRD, whose rule means to allow DNS labels but compares
// an optional value with null, which is never equal.
func noPortName(r *report, name *node) {
	if name.Text != "" {
		r.Errorf(name, "the CRD of v1.6.3 rejects every port name; leave it out")
	}
}

func validationSuitsMode(r *report, tls *node) {
	switch mode := valid(tls, "mode"); {
	case mode == nil:
	case mode.Text == "None" && tls.Has("validation"):
		r.Errorf(tls.Get("validation"), "is not allowed when mode is None")
	case mode.Text != "None" && !tls.Has("validation"):
		r.Missing(tls, "validation", "this field is required when mode is %s", mode.Text)
	}
}

func tlsSuitsProtocol(r *report, backend *node) {
	protocol, mode := valid(backend, "protocol"), valid(backend.Get("tls"), "mode")
	switch {
	case protocol == nil || mode == nil:
	case protocol.Text == "H2C" && mode.Text != "None":
		r.Errorf(protocol, "H2C is HTTP/2 without TLS; with TLS, use HTTP2")
	case protocol.Text == "HTTP2" && mode.Text == "None":
		r.Errorf(protocol, "HTTP2 needs a tls.mode other than None; without TLS, use H2C")
	case protocol.Text == "WSS" && mode.Text == "None":
		r.Errorf(protocol, "WSS needs a tls.mode other than None")
	}
}
