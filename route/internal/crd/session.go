package crd

import "github.com/routekit/routekit/route/internal/schema"

var cookieConfig = object(fields{"lifetimeType": enum("Permanent", "Session").Default("Session")})

var sessionPersistence = object(fields{
	"type":            enum("Cookie", "Header").Default("Cookie"),
	"absoluteTimeout": duration,

	"sessionName":  text(0, 128).Removed(v17).Elsewhere("cookie.name or header.name"),
	"cookieConfig": cookieConfig.Removed(v17).Elsewhere("cookie"),

	"cookie": cookieConfig.With(fields{"name": token, "path": text(0, 1024).Where(meant).Default("/")}).
		Added(v17).Elsewhere("cookieConfig, with its name in sessionName"),
	"header": object(fields{"name": token.Required()}).Added(v17).Elsewhere("sessionName"),
}).Where(cookieFits, schema.NewIn(v17, sessionSuitsType)).Since(experimental)

var hasSessionSettings = schema.Union("type", map[string]string{"cookie": "Cookie", "header": "Header"})

// sessionSuitsType keeps quiet beside the old spellings, whose errors say it all.
func sessionSuitsType(r *report, session *node) {
	if !session.Has("sessionName") && !session.Has("cookieConfig") {
		hasSessionSettings(r, session)
	}
}

func cookieFits(r *report, session *node) {
	config := valid(session, "cookieConfig")
	if config != nil && session.Str("type") == "Header" {
		r.Errorf(config, "is only allowed when type is Cookie")
	}
	permanent := config.Str("lifetimeType") == "Permanent" || valid(session, "cookie").Str("lifetimeType") == "Permanent"
	if permanent && !session.Has("absoluteTimeout") {
		r.Missing(session, "absoluteTimeout", "this field is required for a Permanent cookie")
	}
}
