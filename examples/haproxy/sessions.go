package main

// A session's token is the name of a server, a dot, and the second at which it ends.
// The name is a hash, so it hides the address, and outlives a new translation.

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/routekit/routekit/route/dataplane"
)

func serverName(s *dataplane.Session, b *dataplane.Backend, address string) string {
	return fmt.Sprintf("s%.12x", sha256.Sum256(fmt.Appendf(nil, "%q%q%q", s.Scope, b.Name, address)))
}

// token returns the sample that gives a request's token.
func token(s *dataplane.Session) string {
	if s.Header != "" {
		return "req.fhdr(" + argument(s.Header) + ")"
	}
	return "req.cook(" + argument(s.Cookie) + ")"
}

// unexpired returns the condition that a request's token has not ended at txn.now.
func unexpired(s *dataplane.Session) string {
	return "{ " + word(token(s)+",field(2,.),sub(txn.now)") + " gt 0 }"
}

// keepSession sends a request to the server of its token, or else gives the response a new one.
func keepSession(backend *section, s *dataplane.Session, secure bool) {
	backend.line("http-request set-var(txn.now) date")
	backend.line("http-request set-var(txn.server) %s if %s", word(token(s)+",field(1,.)"), unexpired(s))
	backend.line("use-server %%[var(txn.server)] if { var(txn.server) -m found }")

	const forEver = 100 * 365 * 24 * time.Hour
	seconds := (cmp.Or(int64(s.Lifetime), forEver.Milliseconds()) + 999) / 1000
	value := fmt.Sprintf("%%[srv_name].%%[date(%d)]", seconds)
	action := "set-header " + word(s.Header) + " " + value
	if s.Header == "" {
		attributes := "; HttpOnly; SameSite=Lax"
		if s.CookiePath != "" {
			attributes += "; Path=" + s.CookiePath
		}
		if s.Permanent {
			attributes += fmt.Sprint("; Max-Age=", seconds)
		}
		if secure {
			attributes += "; Secure"
		}
		action = "add-header set-cookie " + literal(s.Cookie+"=") + value + literal(attributes)
	}
	backend.line("http-response %s unless { srv_name,strcmp(txn.server) eq 0 }", action)
}
