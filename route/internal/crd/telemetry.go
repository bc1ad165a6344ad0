package crd

import "github.com/routekit/routekit/route/internal/schema"

var telemetryPolicySpec = object(fields{
	"targetRefs": list(localRef, 1, 16).Required(),
	"tracing":    tracing.Required(),
})

var tracingMode = enum("Enabled", "Disabled", "ImplementationDefault").Default("ImplementationDefault")

var tracing = object(fields{
	"mode":         tracingMode,
	"provider":     object(fields{"backendRef": serviceRef.Required(), "headers": headers}),
	"samplingRate": fraction,
	"parentBasedSampling": object(fields{"mode": tracingMode, "samplingRate": fraction}).
		Where(onlyWhen("mode", "Enabled", "samplingRate")),
	"serviceName": text(1, 253).Where(format(isTraceName, wantTraceName)),
	"spanName":    text(1, 256).Where(format(isSpanName, wantTraceName+", with single spaces inside")),
	"attributes":  list(spanAttribute, 0, unlimited).Where(unique("name")),
}).Where(
	schema.Union("mode", map[string]string{"provider": "Enabled"}),
	onlyWhen("mode", "Enabled", "samplingRate", "parentBasedSampling", "serviceName", "spanName", "attributes"),
)

var spanAttribute = object(fields{
	"name":         text(1, 256).Where(format(isTraceName, wantTraceName)).Required(),
	"sourceType":   enum("Header", "Literal", "Attribute").Required(),
	"headerName":   token,
	"literalValue": text(1, 1024),
	"attributeKey": text(1, 256).Where(format(isAttributeKey, "the key of an attribute, such as http.request.method")),
}).Where(schema.Union("sourceType", map[string]string{"headerName": "Header", "literalValue": "Literal", "attributeKey": "Attribute"}))

const wantTraceName = "a name of letters, digits and _.:/-"

var (
	isTraceName    = matches(`^[\w.:/-]+$`)
	isSpanName     = matches(`^[\w.:/-]+( [\w.:/-]+)*$`)
	isAttributeKey = matches(`^[a-z0-9_.-]+$`)
)
