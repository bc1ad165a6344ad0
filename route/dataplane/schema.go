package dataplane

import _ "embed"

// The schema is made from the types and their comments: go test -run Schema -update

//go:embed schema.json
var schema string

// Schema returns the JSON Schema of a [Document]. Its descriptions say all that a
// translator has to do.
func Schema() string { return schema }
