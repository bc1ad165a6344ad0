package main

// CORS headers depend on the request, which one function reads into variables, and go
// on the response, which the other writes from them.

import (
	"strconv"

	"github.com/routekit/routekit/route/dataplane"
)

// readOrigin sets a variable to the request's origin if that is allowed, and two
// more, with ".method" and ".headers" after its name, to what a preflight announces.
func (w *stepWriter) readOrigin(variable string, c *dataplane.CORS) {
	if c.Origins == "" {
		return
	}
	w.line("http-request unset-var(%s)", variable)
	w.line("http-request set-var(%s) req.fhdr(origin) if { req.fhdr_cnt(origin) eq 1 } { req.fhdr(origin),lower -m reg %s }", variable, word(`\A`+pcre(c.Origins)))
	if c.AllowMethods == "*" {
		w.request(readHeader(variable+".method", "access-control-request-method", ", ")...)
	}
	if c.AllowHeaders == "*" {
		w.request(readHeader(variable+".headers", "access-control-request-headers", ", ")...)
	}
}

func (w *stepWriter) setCORSHeaders(variable string, c *dataplane.CORS) {
	for _, name := range []string{"allow-origin", "allow-credentials", "expose-headers", "allow-methods", "allow-headers", "max-age"} {
		w.line("%s del-header access-control-%s%s", onResponse, name, when(w.reached))
	}
	w.line("%s add-header vary Origin%s", onResponse, when(w.reached))
	set := func(name, value string, conditions ...string) {
		if value != "" && c.Origins != "" {
			w.line("%s set-header access-control-%s %s%s", onResponse, name, value, when(append(conditions, "{ var("+variable+") -m found }")...))
		}
	}
	allow := func(name, value, announced string) {
		if value == "*" {
			set(name, "%[var("+announced+")]", isPreflight, "{ var("+announced+"),length gt 0 }")
		} else {
			set(name, literal(value), isPreflight)
		}
	}
	set("allow-origin", "%[var("+variable+")]")
	if c.Credentials {
		set("allow-credentials", "true")
	}
	set("expose-headers", literal(c.ExposeHeaders))
	allow("allow-methods", c.AllowMethods, variable+".method")
	allow("allow-headers", c.AllowHeaders, variable+".headers")
	set("max-age", strconv.Itoa(c.MaxAge), isPreflight)
}
