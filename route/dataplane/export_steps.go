package dataplane

// Filters become steps, in the order in which filter.Exchange.Run lets them act. Where
// a filter escapes or normalises its settings, it is run on a blank request and the
// result is read off. So those rules stay in package filter alone.

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/internal/resolve"
	"github.com/routekit/routekit/route/internal/spec"
)

// A stepList collects the steps of a listener, a rule or a target.
type stepList struct {
	*builder
	route  *route.Route // nil for a listener's
	prefix string       // what a change of prefix would replace
	steps  []Step
	answer *Step // the first that answers every request
}

// add appends a step, unless no request would get to it.
func (s *stepList) add(step Step) {
	if s.answer == nil || step.Type == EditResponseHeaders || step.Type == SetCORSHeaders {
		s.steps = append(s.steps, step)
	}
}

func (s *stepList) answerWith(step Step) {
	if s.answer == nil {
		s.answer = &step
	}
}

func (s *stepList) fail() {
	s.answerWith(Step{Type: SendResponse, Response: &Response{Status: http.StatusInternalServerError}})
}

// finish returns the steps, with the answer after the edits that apply to it.
func (s *stepList) finish() []Step {
	if s.answer == nil {
		return s.steps
	}
	return append(s.steps, *s.answer)
}

func (s *stepList) addChain(c chain) {
	if slices.ContainsFunc(c.AuthServers, s.cannotDial) {
		s.fail()
	}
	if slices.ContainsFunc(c.Filters, is[*filter.CORS]) {
		s.add(Step{Type: AnswerPreflight})
	}
	for i, f := range c.Filters {
		if !is[*filter.DirectResponse](f) {
			s.addFilter(c, i)
		}
	}
	if i := slices.IndexFunc(c.Filters, is[*filter.DirectResponse]); i >= 0 {
		s.addFilter(c, i)
	}
	for _, m := range c.Mirrors {
		if share := m.Share(); share.Numerator > 0 && s.answer == nil && !s.cannotDial(m.Backend) {
			mirror := &Mirror{s.backends.acquire(m.Backend, s.use(s.route)), share.Numerator, share.Denominator}
			s.add(Step{Type: SendCopy, Mirror: mirror})
		}
	}
}

// listenerSteps exports a listener's filters, of which none goes out of turn.
func (b *builder) listenerSteps(c chain) []Step {
	s := stepList{builder: b}
	if !b.listener.Programmed {
		return nil
	}
	if b.listener.Err() != nil || slices.ContainsFunc(c.AuthServers, s.cannotDial) {
		s.fail()
	}
	for i, f := range c.Filters {
		if s.answer != nil {
			break
		}
		if is[*filter.CORS](f) {
			s.add(Step{Type: AnswerPreflight})
		}
		s.addFilter(c, i)
	}
	return slices.DeleteFunc(s.finish(), func(step Step) bool { return step.Type == SetHost })
}

func (s *stepList) cannotDial(b *route.Backend) bool { return s.unusable(b) != nil }

func is[F filter.Filter](f filter.Filter) bool {
	_, ok := f.(F)
	return ok
}

func (s *stepList) addFilter(c chain, i int) {
	// The caller's own filters may be of our types, and those are not yet validated.
	if f, ok := c.Filters[i].(interface{ Validate() error }); ok && f.Validate() != nil {
		s.fail()
		return
	}
	switch f := c.Filters[i].(type) {
	case *filter.Rewrite:
		s.addRewrite(f)
	case *filter.Redirect:
		s.answerWith(Step{Type: SendRedirect, Redirect: s.redirect(f)})
	case *filter.DirectResponse:
		s.answerWith(Step{Type: SendResponse, Response: s.response(f)})
	case *filter.QueryModifier:
		s.add(Step{Type: EditQuery, Edits: queryEdits(f)})
	case *filter.CORS:
		if s.edits(EditRequestHeaders, "Origin") || s.edits(EditRequestHeaders, "Access-Control-Request-Method") {
			s.add(Step{Type: AnswerPreflight}) // the request may only now have become one
		}
		s.add(Step{Type: SetCORSHeaders, CORS: corsOf(f)})
	case *filter.ExternalAuth:
		s.addAuth(f, c.AuthServers)
	default:
		if resolve.EditsHeaders(f) {
			s.addHeaderEdits(f)
		} else {
			key := c.Extensions[i]
			s.add(Step{Type: RunExtension, Extension: spec.KindName(key) + "/" + key.Namespace + "/" + key.Name})
		}
	}
}

// edits reports whether a step of the given type has edited a header.
func (s *stepList) edits(t StepType, name string) bool {
	return slices.ContainsFunc(s.steps, func(step Step) bool {
		return step.Type == t && slices.ContainsFunc(step.Edits, func(e Edit) bool { return e.Name == name })
	})
}

// try runs one of our own filters on a request with nothing but a host, which may be empty.
func try(f filter.Filter, host string) (*filter.Exchange, error) {
	x := &filter.Exchange{Request: match.Request{Host: host, Path: "/"}}
	return x, f.Apply(context.Background(), x)
}

func (s *stepList) addHeaderEdits(f filter.Filter) {
	x, err := try(f, "")
	if err != nil {
		s.fail()
		return
	}
	if x.Request.Host != "" {
		s.add(Step{Type: SetHost, Host: x.Request.Host})
	}
	if edits := headerEdits(x.RequestEdits()); edits != nil {
		s.add(Step{Type: EditRequestHeaders, Edits: edits})
	}
	if edits := headerEdits(x.ResponseEdits()); edits != nil {
		s.add(Step{Type: EditResponseHeaders, Edits: edits})
	}
}

var operations = map[filter.Op]Operation{filter.Set: Set, filter.Add: Add, filter.Remove: Remove}

// headerEdits leaves out the edits that would move the end of a message.
func headerEdits(edits filter.Edits) (all []Edit) {
	for _, e := range edits {
		if e.Op == filter.Remove || e.Name != "Content-Length" && e.Name != "Transfer-Encoding" {
			all = append(all, Edit{Op: operations[e.Op], Name: e.Name, Value: e.Value})
		}
	}
	return all
}

func queryEdits(m *filter.QueryModifier) (all []Edit) {
	write := func(op Operation, pairs []filter.Pair) {
		for _, p := range pairs {
			all = append(all, Edit{op, p.Name, p.Value, url.Values{p.Name: {p.Value}}.Encode()})
		}
	}
	write(Set, m.Set)
	for _, name := range m.Remove {
		all = append(all, Edit{Op: Remove, Name: name})
	}
	write(Add, m.Add)
	return all
}

func (s *stepList) addRewrite(r *filter.Rewrite) {
	if r.Hostname != "" {
		s.add(Step{Type: SetHost, Host: r.Hostname})
	}
	if r.Path != nil {
		s.add(Step{Type: SetPath, Path: s.pathChange(r.Path)})
		s.prefix = replacement(r.Path)
	}
}

// replacement returns the text of a valid modifier, escaped and in normal form.
func replacement(m *filter.PathModifier) string {
	x, _ := try(&filter.Rewrite{Path: m}, "")
	return x.Prefix
}

func (s *stepList) pathChange(m *filter.PathModifier) *PathChange {
	if m.Type == filter.ReplaceFullPath {
		return &PathChange{Full: replacement(m)}
	}
	return &PathChange{CutPrefix: strings.TrimRight(s.prefix, "/"), AddPrefix: strings.TrimSuffix(replacement(m), "/")}
}

var usualPorts = map[string]int{"http": 80, "https": 443}

func (s *stepList) redirect(r *filter.Redirect) *Redirect {
	out := &Redirect{
		Status: cmp.Or(r.StatusCode, http.StatusFound), Hostname: r.Hostname,
		Scheme: cmp.Or(r.Scheme, strings.ToLower(s.listener.Protocol)), ProxyScheme: r.Scheme == "",
		Port: cmp.Or(r.Port, usualPorts[r.Scheme], s.listener.Port), ProxyPort: r.Port == 0 && r.Scheme == "",
	}
	switch {
	case r.Path == nil:
	case r.Path.Type == filter.ReplacePrefixMatch:
		out.Path = s.pathChange(r.Path)
	default:
		x, _ := try(&filter.Redirect{Path: r.Path}, "host")
		path := strings.TrimPrefix(x.Answer.Header.Get("Location"), "http://host")
		if end := strings.IndexAny(path, "?#"); end >= 0 {
			path, out.Suffix = path[:end], path[end:]
		}
		beforeFragment, _, _ := strings.Cut(*r.Path.ReplaceFullPath, "#")
		out.Path, out.DropQuery = &PathChange{Full: path}, strings.Contains(beforeFragment, "?")
	}
	return out
}

func (s *stepList) response(d *filter.DirectResponse) *Response {
	x, _ := try(d, "")
	out := &Response{Status: x.Answer.Status, Body: x.Answer.Body}
	if !s.edits(EditResponseHeaders, "Content-Type") {
		out.ContentType = x.Answer.Header.Get("Content-Type")
	}
	return out
}

func (s *stepList) addAuth(a *filter.ExternalAuth, servers []*route.Backend) {
	i := slices.IndexFunc(servers, func(b *route.Backend) bool { return b.Ref() == a.BackendRef })
	if i < 0 || s.answer != nil { // only a caller's own filter can name a server that was not resolved
		s.fail()
		return
	}
	out, use := &Auth{GRPC: a.Protocol == filter.AuthGRPC}, forHTTP
	if out.GRPC {
		use, out.SendHeaders = forGRPC, slices.Clone(cmp.Or(a.GRPC, new(filter.GRPCAuth)).AllowedHeaders)
	} else {
		settings := cmp.Or(a.HTTP, new(filter.HTTPAuth))
		out.PathPrefix = strings.TrimSuffix(replacement(&filter.PathModifier{Type: filter.ReplaceFullPath, ReplaceFullPath: &settings.Path}), "/")
		out.SendHeaders, out.CopyHeaders = append([]string{"Authorization"}, settings.AllowedHeaders...), slices.Clone(settings.AllowedResponseHeaders)
	}
	out.Backend, out.MaxBody = s.backends.acquire(servers[i], use), cmp.Or(a.ForwardBody, new(filter.ForwardBody)).MaxSize
	s.add(Step{Type: Authorize, Auth: out})
}

func corsOf(c *filter.CORS) *CORS {
	granted := func(names []string) string {
		if slices.Contains(names, "*") {
			return "*"
		}
		return strings.Join(names, ", ")
	}
	exposed := slices.DeleteFunc(slices.Clone(c.ExposeHeaders), func(name string) bool { return name == "*" && c.AllowCredentials })
	out := &CORS{
		Credentials: c.AllowCredentials, ExposeHeaders: strings.Join(exposed, ", "),
		AllowMethods: granted(c.AllowMethods), AllowHeaders: granted(c.AllowHeaders), MaxAge: cmp.Or(c.MaxAge, 5),
	}
	var origins []string
	for _, pattern := range c.AllowOrigins {
		origins = append(origins, originRegexp(strings.ToLower(pattern)))
	}
	if origins != nil {
		out.Origins = anchored(strings.Join(origins, "|"))
	}
	return out
}

// originRegexp translates a valid origin such as "https://*.example.com:8443".
func originRegexp(pattern string) string {
	const labels = `[a-z0-9._~-]+`
	if pattern == "*" {
		return `.+`
	}
	scheme, host, _ := strings.Cut(pattern, "://")
	port := usualPorts[scheme]
	if i := strings.LastIndexByte(host, ':'); i > strings.LastIndexByte(host, ']') {
		if written, err := strconv.Atoi(host[i+1:]); err == nil {
			port = written
		}
		host = host[:i]
	}
	switch suffix, isWildcard := strings.CutPrefix(host, "*"); {
	case host == "*":
		host = `(?:` + labels + `|\[[0-9a-f:.]+\])`
	case isWildcard:
		host = labels + regexp.QuoteMeta(suffix)
	default:
		host = regexp.QuoteMeta(host)
	}
	if port == usualPorts[scheme] {
		return scheme + "://" + host + `(?::|:0*` + strconv.Itoa(port) + `)?`
	}
	return scheme + "://" + host + `:0*` + strconv.Itoa(port)
}
