package crd

import (
	"strings"
	"time"

	"github.com/routekit/routekit/route/internal/schema"
)

var referenceGrantSpec = object(fields{
	"from": list(object(fields{"group": group.Required(), "kind": kind.Required(), "namespace": namespace.Required()}), 1, 16).Required(),
	"to":   list(localRef.With(fields{"name": objectName}), 1, 16).Required(),
})

var backendTLSPolicySpec = object(fields{
	"targetRefs": list(localRef.With(fields{"sectionName": subdomain}), 1, 16).Where(targetsDiffer).Required(),
	"validation": backendValidation.Required(),
	"options":    options,
})

var backendValidation = object(fields{
	"hostname":                subdomain.Required(),
	"caCertificateRefs":       list(localRef, 0, 8).Where(schema.NewIn(v17, schema.From(experimental, notEmpty))),
	"wellKnownCACertificates": text(1, 253).Where(format(isWellKnown, "System, or a name with a domain, such as example.com/roots")),
	"subjectAltNames": list(object(fields{
		"type":     enum("Hostname", "URI").Required(),
		"hostname": hostname,
		"uri":      text(1, 253).Where(format(isURI, "an absolute URI, such as spiffe://example.com/web")),
	}).Where(schema.Union("type", map[string]string{"hostname": "Hostname", "uri": "URI"})), 0, 5),
}).Where(oneSourceOfTrust)

func isWellKnown(s string) bool {
	return s == "System" || strings.Contains(s, "/") && isQualifiedName(s, unlimited)
}

func oneSourceOfTrust(r *report, validation *node) {
	if isEmpty(validation.Get("caCertificateRefs")) != validation.Has("wellKnownCACertificates") {
		r.Errorf(validation, "needs either caCertificateRefs or wellKnownCACertificates, and not both")
	}
}

func targetsDiffer(r *report, refs *node) {
	refsDiffer(r, refs, "a different sectionName", "sectionName")
}

var backendTrafficPolicySpec = object(fields{
	"targetRefs":         list(localRef, 1, 16).Where(unique("group", "kind", "name")).Required(),
	"sessionPersistence": sessionPersistence,
	"retryConstraint": object(fields{
		"budget": object(fields{
			"percent":  number(0, 100).Default("20"),
			"interval": duration.Where(within(time.Second)).Default("10s"),
		}).Default("{}"),
		"minRetryRate": object(fields{
			"count":    number(1, 1_000_000),
			"interval": duration.Where(within(time.Millisecond)),
		}).Default("{count: 10, interval: 1s}"),
	}),
})
