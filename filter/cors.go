package filter

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/routekit/routekit/match"
)

// CORS lets pages from other origins call a route. It answers preflights with
// 204, and replaces the backend's CORS headers with its own, or with none for
// an origin that is not allowed. Every response gets "Vary: Origin".
type CORS struct {
	// AllowOrigins holds "*", or origins such as "https://example.com:8443".
	// A host may be "*", or start with "*." for one or more labels.
	AllowOrigins     []string `json:"allowOrigins,omitempty"`
	AllowCredentials bool     `json:"allowCredentials,omitempty"`
	// In AllowMethods and AllowHeaders, "*" echoes what a preflight asks for.
	AllowMethods []string `json:"allowMethods,omitempty"`
	AllowHeaders []string `json:"allowHeaders,omitempty"`
	// In ExposeHeaders, "*" is left out if credentials are allowed.
	ExposeHeaders []string `json:"exposeHeaders,omitempty"`
	// MaxAge is how many seconds a browser may keep the answer to a preflight.
	// The default is 5.
	MaxAge int `json:"maxAge,omitempty"`
}

// Preflight reports whether r is a CORS preflight, and returns the method that
// it asks about. A router matches a preflight with that method first, and uses
// the rule that it finds if that has a CORS filter.
func Preflight(r *match.Request) (method string, ok bool) {
	if r.Method != http.MethodOptions || r.Header == nil {
		return "", false
	}
	origin, _ := r.Header.Line("Origin", 0)
	method, _ = r.Header.Line("Access-Control-Request-Method", 0)
	if origin == "" || method == "" {
		return "", false
	}
	return method, true
}

func (x *Exchange) answerPreflight() bool {
	_, ok := Preflight(&x.Request)
	if ok && x.Answer == nil {
		x.Answer = &Answer{Status: http.StatusNoContent}
	}
	return ok
}

// Validate reports why c cannot be carried out, if it cannot.
func (c *CORS) Validate() error {
	for _, pattern := range c.AllowOrigins {
		if _, ok := parseOriginPattern(pattern); !ok && pattern != "*" {
			return fmt.Errorf("allowOrigins: %q is not an origin such as https://*.example.com", pattern)
		}
	}
	if c.MaxAge < 0 {
		return fmt.Errorf("maxAge: %d is negative", c.MaxAge)
	}
	return cmp.Or(
		checkNames("allowMethods", c.AllowMethods),
		checkNames("allowHeaders", c.AllowHeaders),
		checkNames("exposeHeaders", c.ExposeHeaders),
	)
}

// checkNames checks names of headers or methods, which have one syntax.
func checkNames(field string, names []string) error {
	for _, name := range names {
		if !httpguts.ValidHeaderFieldName(name) {
			return fmt.Errorf("%s: %q is not a valid name in HTTP", field, name)
		}
	}
	return nil
}

// Apply implements [Filter].
func (c *CORS) Apply(_ context.Context, x *Exchange) error {
	if err := c.Validate(); err != nil {
		return err
	}
	preflight := x.answerPreflight()
	var origin, credentials, expose, methods, headers, maxAge string
	if origins := lines(x.Request.Header, "Origin"); len(origins) == 1 && c.allows(origins[0]) {
		origin, expose = origins[0], c.exposed()
		if c.AllowCredentials {
			credentials = "true"
		}
		if preflight {
			methods = grant(c.AllowMethods, x.Request.Header, "Access-Control-Request-Method")
			headers = grant(c.AllowHeaders, x.Request.Header, "Access-Control-Request-Headers")
			maxAge = strconv.Itoa(cmp.Or(c.MaxAge, 5))
		}
	}
	return x.EditResponse(
		replace("Access-Control-Allow-Origin", origin),
		replace("Access-Control-Allow-Credentials", credentials),
		replace("Access-Control-Expose-Headers", expose),
		replace("Access-Control-Allow-Methods", methods),
		replace("Access-Control-Allow-Headers", headers),
		replace("Access-Control-Max-Age", maxAge),
		Edit{Add, "Vary", "Origin"},
	)
}

// replace sets a header, or removes it if value is empty.
func replace(name, value string) Edit {
	if value == "" {
		return Edit{Op: Remove, Name: name}
	}
	return Edit{Set, name, value}
}

// grant returns the allowed names or, for "*", those that the client asks for.
// Echoing is needed with credentials, and covers Authorization, which "*" does not.
func grant(allowed []string, h match.Header, asking string) string {
	if !slices.Contains(allowed, "*") {
		return strings.Join(allowed, ", ")
	}
	if asked := strings.Join(lines(h, asking), ", "); httpguts.ValidHeaderFieldValue(asked) {
		return asked
	}
	return ""
}

func (c *CORS) exposed() string {
	names := c.ExposeHeaders
	if c.AllowCredentials && slices.Contains(names, "*") {
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "*" })
	}
	return strings.Join(names, ", ")
}

func (c *CORS) allows(text string) bool {
	if slices.Contains(c.AllowOrigins, "*") {
		return text != "" && httpguts.ValidHeaderFieldValue(text)
	}
	o, ok := parseOrigin(text)
	return ok && slices.ContainsFunc(c.AllowOrigins, func(pattern string) bool {
		p, ok := parseOriginPattern(pattern)
		return ok && p.covers(o)
	})
}

// An origin is a scheme, host and port in lower case. As a pattern, its host
// may start with "*".
type origin struct {
	scheme, host string
	port         int
}

func parseOrigin(s string) (origin, bool) {
	o, ok := parseOriginPattern(s)
	return o, ok && !strings.HasPrefix(o.host, "*")
}

func parseOriginPattern(s string) (o origin, ok bool) {
	if strings.ContainsFunc(s, func(r rune) bool { return r > '~' }) {
		return origin{}, false // lower-casing maps some other letters to ASCII
	}
	scheme, authority, _ := strings.Cut(strings.ToLower(s), "://")
	host, port, _ := splitHost(authority)
	o = origin{scheme, host, defaultPort(scheme)}
	if o.port == 0 || host != "*" && !isHostname(strings.TrimPrefix(host, "*.")) {
		return origin{}, false
	}
	if port != "" {
		n, err := strconv.ParseUint(port, 10, 16)
		o.port = int(n)
		return o, err == nil
	}
	return o, true
}

func (p origin) covers(o origin) bool {
	if p.scheme != o.scheme || p.port != o.port {
		return false
	}
	if suffix, ok := strings.CutPrefix(p.host, "*"); ok {
		return len(o.host) > len(suffix) && strings.HasSuffix(o.host, suffix)
	}
	return p.host == o.host
}
