// Package interpret is a naive data plane, which routes by the JSON of an export.
//
// Its tests compare it with Gateway.Outcome, which shows that the JSON and its schema
// say all that a translator needs. So it must follow only the schema's descriptions.
// It decodes into types of its own, and imports none of routekit's packages.
package interpret
