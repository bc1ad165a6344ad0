// Package expr compiles conditions in CEL, the Common Expression Language, for
// package match. It is a package of its own so that only its users link CEL.
// Plug it in as the extension type "CEL":
//
//	match.Options{Extensions: map[string]func(string) (match.Func, error){"CEL": expr.Compile}}
//
// An expression sees these variables:
//
//	request.scheme    "http" or "https"
//	request.host      in lower case, without a port or a trailing dot
//	request.method
//	request.path      escaped, in normal form, without the query
//	request.headers   by name in lower case, "host" included; repeated lines are joined with ","
//	request.query     decoded; the first value of each name
//	request.cookies   the first value of each name
//	source.address    the client's IP address without a port, or "" if it is unknown
//
// The three maps have string keys and values. They are read on demand, so an
// expression pays only for what it looks at.
//
// An expression must type-check to bool. One that fails while it runs does not
// match: it may have read a missing key, converted "abc" to an int, or spent
// more than 100,000 of CEL's cost units, which count about one for each
// operation and for every ten bytes that are read. A regular expression may
// have 2,000 bytes, and as many parts once its repeats are written out. To allow
// for a missing key, ask first:
//
//	!("x-debug" in request.headers) || request.headers["x-debug"] == "0"
package expr
