// Package schematest validates routekit's SARIF against the standard's JSON Schema.
// It is a module of its own, so that routekit does not depend on a validator.
package schematest
