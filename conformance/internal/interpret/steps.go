package interpret

// This file does what the schema says under Step. Auth servers consent, and set no header.

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// An exchange is a request on its way through steps.
type exchange struct {
	Request
	outgoing      http.Header
	responseEdits []edit
	mirrors       []mirror

	// These are the answer, if there is one.
	status int
	header http.Header
	body   string
}

func (x exchange) clone() *exchange {
	x.Header, x.outgoing, x.responseEdits, x.mirrors = x.Header.Clone(), x.outgoing.Clone(), slices.Clone(x.responseEdits), slices.Clone(x.mirrors)
	return &x
}

func (x *exchange) run(steps []step) {
	for _, s := range steps {
		switch {
		case s.Type == "EditResponseHeaders":
			x.responseEdits = append(x.responseEdits, s.Edits...)
		case s.Type == "SetCORSHeaders":
			x.setCORS(&s)
		case x.status == 0:
			x.act(&s)
		}
	}
}

func (x *exchange) act(s *step) {
	switch s.Type {
	case "EditRequestHeaders":
		editHeader(x.Header, s.Edits)
		editHeader(x.outgoing, s.Edits)
	case "EditQuery":
		for _, e := range s.Edits {
			x.Query = editQuery(x.Query, e)
		}
	case "SetHost":
		x.Host = s.Host
	case "SetPath":
		x.Path = s.Path.apply(x.Path)
	case "AnswerPreflight":
		if x.announced() != "" {
			x.status = 204
		}
	case "Authorize":
		for _, name := range s.Auth.CopyHeaders {
			for sent := range x.Header {
				if strings.EqualFold(strings.ReplaceAll(sent, "_", "-"), strings.ReplaceAll(name, "_", "-")) {
					delete(x.Header, sent)
					delete(x.outgoing, sent)
				}
			}
		}
	case "SendRedirect":
		x.redirect(s.Redirect)
	case "SendResponse":
		if x.status, x.body = s.Response.Status, s.Response.Body; s.Response.ContentType != "" {
			x.header = http.Header{"Content-Type": {s.Response.ContentType}}
		}
	case "SendCopy":
		x.mirrors = append(x.mirrors, s.Mirror)
	default:
		x.status = 500
	}
}

func editHeader(h http.Header, edits []edit) {
	for _, e := range edits {
		if e.Op != "Add" {
			h.Del(e.Name)
		}
		if e.Op != "Remove" {
			h.Add(e.Name, e.Value)
		}
	}
}

func editQuery(query string, e edit) string {
	if e.Op == "Add" && query == "" {
		return e.Pair
	} else if e.Op == "Add" {
		return query + "&" + e.Pair
	}
	var kept []string
	for pair := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(pair, "=")
		if name, _ = url.QueryUnescape(name); name != e.Name {
			kept = append(kept, pair)
		} else if e.Op == "Set" {
			kept, e.Op = append(kept, e.Pair), "Remove"
		}
	}
	return strings.Join(kept, "&")
}

func (c *pathChange) apply(path string) string {
	switch {
	case c == nil:
		return path
	case c.Full != "":
		return c.Full
	case c.AddPrefix != "":
		return c.AddPrefix + path[len(c.CutPrefix):]
	}
	return "/" + re(`^\\`).ReplaceAllString(strings.TrimLeft(path[len(c.CutPrefix):], "/"), "%5C")
}

func (x *exchange) redirect(r redirect) {
	if x.proxyPort != 0 {
		if r.UnlessHTTPS && x.Scheme == "https" {
			return
		}
		if r.ProxyScheme {
			r.Scheme = x.Scheme
		}
		if r.ProxyPort {
			r.Port = x.proxyPort
		}
	}
	own, _ := splitPort(x.Host)
	if r.Hostname == "" && !re(`^([A-Za-z0-9._~-]+|\[[0-9A-Fa-f:.]+\])$`).MatchString(own) {
		x.status = 400
		return
	}
	location := r.Scheme + "://" + cmp.Or(r.Hostname, own)
	if r.Port != usualPorts[r.Scheme] {
		location += ":" + strconv.Itoa(r.Port)
	}
	location += escape(r.Path.apply(x.Path), `[ ?#\\]`)
	if !r.DropQuery && x.Query != "" {
		location += "?" + escape(x.Query, `[\x00- \x7f#]`)
	}
	x.status, x.header = r.Status, http.Header{"Location": {location + r.Suffix}}
}

func (x *exchange) setCORS(s *step) {
	c, values := s.CORS, map[string]string{}
	if origins := x.Header.Values("Origin"); len(origins) == 1 && c.Origins != "" && re(c.Origins).MatchString(lower(origins[0])) {
		values["Allow-Origin"], values["Expose-Headers"] = origins[0], c.ExposeHeaders
		if c.Credentials {
			values["Allow-Credentials"] = "true"
		}
		if x.announced() != "" {
			echo := func(value, asked string) string {
				if value == "*" {
					return strings.Join(x.Header.Values("Access-Control-Request-"+asked), ", ")
				}
				return value
			}
			values["Allow-Methods"], values["Allow-Headers"] = echo(c.AllowMethods, "Method"), echo(c.AllowHeaders, "Headers")
			values["Max-Age"] = strconv.Itoa(c.MaxAge)
		}
	}
	for name := range strings.FieldsSeq("Allow-Origin Allow-Credentials Expose-Headers Allow-Methods Allow-Headers Max-Age") {
		e := edit{Op: "Set", Name: "Access-Control-" + name, Value: values[name]}
		if e.Value == "" {
			e.Op = "Remove"
		}
		x.responseEdits = append(x.responseEdits, e)
	}
	x.responseEdits = append(x.responseEdits, edit{Op: "Add", Name: "Vary", Value: "Origin"})
}
