// Package schema describes the fields of a resource, and checks and defaults a
// document against that description as the Kubernetes API server does with a
// CRD.
//
// A schema is a value built from [Object], [List], [String] and their kin. Each
// method returns a changed copy, so one schema can serve in many places:
//
//	port := schema.Int(1, 65535)
//	ref := schema.Object(schema.Fields{
//		"name": schema.String(1, 253).Required(),
//		"kind": schema.Enum("Service").Default("Service"),
//		"port": port,
//	})
//
// What a CRD says in CEL is a [Rule] here: a Go function that reports the very
// field at fault.
//
// What differs between releases of Gateway API is marked where it stands, with
// [Schema.Added], [Schema.Removed], [Schema.Becomes] and [NewIn].
package schema
