package main

// A step becomes lines in a backend. Those of http-request stop at the first answer,
// and those of http-after-response run on every response, as an export wants it.

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/routekit/routekit/route/dataplane"
)

const (
	onResponse  = "http-after-response"
	isPreflight = "{ var(txn.preflight) -m found }"

	maxBody = 12 << 10 // of a fixed answer, which must fit into a buffer beside its headers
)

// A stepWriter writes the steps of one backend.
type stepWriter struct {
	*translator
	*section
	rule     *dataplane.Rule
	answered bool
	lists    int    // how many lists of steps have begun
	reached  string // the condition that the list at hand has begun; empty for the first
}

// line leaves out what follows an answer, about which HAProxy would warn.
func (w *stepWriter) line(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !w.answered || !strings.HasPrefix(line, onRequest) {
		w.section.line("%s", line)
	}
}

// answer writes the action that answers every request which gets this far.
func (w *stepWriter) answer(status int, options string) {
	w.line("http-request return status %d%s", status, options)
	w.answered = true
}

func (w *stepWriter) write(steps []dataplane.Step) {
	// The request is gone when the response comes, so variables keep what CORS needs of it.
	// They are also set at the start, since an answer skips the actions after it.
	variable := func(i int) string { return fmt.Sprintf("txn.origin%d_%d", w.lists, i) }
	w.lists++
	for i, step := range steps {
		if step.CORS != nil && i > 0 {
			w.readOrigin(variable(i), step.CORS)
		}
	}
	for i, step := range steps {
		switch step.Type {
		case dataplane.EditRequestHeaders:
			w.editHeaders(onRequest, step.Edits, "")
		case dataplane.EditResponseHeaders:
			w.editHeaders(onResponse, step.Edits, w.reached)
		case dataplane.EditQuery:
			w.editQuery(step.Edits)
		case dataplane.SetHost:
			w.line("http-request set-header host %s", literal(step.Host))
		case dataplane.SetPath:
			w.line("http-request set-path %s", w.newPath(step.Path))
		case dataplane.AnswerPreflight:
			w.line("http-request return status 204 if %s", isPreflight)
		case dataplane.SetCORSHeaders:
			w.readOrigin(variable(i), step.CORS)
			w.setCORSHeaders(variable(i), step.CORS)
		case dataplane.SendRedirect:
			w.redirect(step.Redirect)
		case dataplane.SendResponse:
			w.respond(step.Response)
		default:
			w.refuse("run a step of the type " + string(step.Type))
		}
	}
}

// refuse is for what no feature in lacks keeps out of an export.
func (w *stepWriter) refuse(what string) {
	w.warn("%s rule %d answers 500: HAProxy cannot %s", w.rule.Source.Route, w.rule.Source.Rule, what)
	w.answer(500, "")
}

func (w *stepWriter) editHeaders(verb string, edits []dataplane.Edit, condition string) {
	for _, e := range edits {
		name, value := word(e.Name), cmp.Or(literal(e.Value), `""`)
		switch e.Op {
		case dataplane.Remove:
			w.line("%s del-header %s%s", verb, name, when(condition))
		case dataplane.Set:
			w.line("%s set-header %s %s%s", verb, name, value, when(condition))
		case dataplane.Add:
			w.line("%s add-header %s %s%s", verb, name, value, when(condition))
			if verb == onRequest && strings.EqualFold(e.Name, "user-agent") {
				w.request(readHeader("txn.agent", "user-agent", ",")...)
				w.request("set-header user-agent %[var(txn.agent)]")
			}
		}
	}
}

func (w *stepWriter) request(actions ...string) {
	for _, action := range actions {
		w.line("http-request %s", action)
	}
}

// editQuery works on a copy of the query in which every pair begins with "&".
func (w *stepWriter) editQuery(edits []dataplane.Edit) {
	change := func(converter string) { w.request("set-var(txn.pairs) " + word("var(txn.pairs),"+converter)) }
	w.request("set-var(txn.pairs) str()", "set-var-fmt(txn.pairs) &%[query] if { query -m len gt 0 }")
	for _, e := range edits {
		pair := "&" + anyEscaping(e.Name) + "(?:=[^&]*)?(?![^&])"
		switch e.Op {
		case dataplane.Set: // a space, which no query has, keeps the place of the first
			change("regsub(" + argument(pair) + ",'& ')," + regsub(pair, ""))
			change(regsub(" ", strings.ReplaceAll(e.Pair, `\`, "%5C")))
		case dataplane.Add:
			w.request("set-var-fmt(txn.pairs) %[var(txn.pairs)]" + literal("&"+e.Pair))
		case dataplane.Remove:
			change(regsub(pair, ""))
		}
	}
	change(regsub("^&", "?"))
	w.request("set-pathq %[path]%[var(txn.pairs)]")
}

// newPath returns the format of a changed path.
func (w *stepWriter) newPath(p *dataplane.PathChange) string {
	switch {
	case p == nil:
		return "%[path]"
	case p.Full != "":
		return literal(p.Full)
	}
	rest := fmt.Sprintf("path,bytes(%d)", len(p.CutPrefix))
	if p.AddPrefix == "" {
		rest = "str(/),concat(,txn.rest)," + regsub(`^/+`, "/") + "," + regsub(`^/\x5c`, "/%5C")
		w.line("http-request set-var(txn.rest) path,bytes(%d)", len(p.CutPrefix))
	}
	w.request("set-var(txn.rest) " + word(rest))
	return literal(p.AddPrefix) + "%[var(txn.rest)]"
}

func (w *stepWriter) redirect(r *dataplane.Redirect) {
	location := literal(r.Scheme + "://" + r.Hostname)
	if r.Hostname == "" {
		w.request("set-var(txn.hostname) " + word("req.fhdr(host),"+regsub(`:\d*$`, "")))
		w.request("return status 400 unless { var(txn.hostname) -m reg " + word(`^(\[[[:xdigit:]:.]+\]|[\w.~-]+)$`) + " }")
		location += "%[var(txn.hostname)]"
	}
	if usual := map[string]int{"http": 80, "https": 443}; r.Port != usual[r.Scheme] {
		location += ":" + strconv.Itoa(r.Port)
	}
	w.request("set-var-fmt(txn.path) " + w.newPath(r.Path))
	w.request("set-var(txn.path) " + word("var(txn.path),"+regsub(`\x5c`, "%5C")))
	location += "%[var(txn.path)]"
	if !r.DropQuery {
		w.request("set-var-fmt(txn.query) ?%[query] if { query -m len gt 0 }")
		location += "%[var(txn.query)]"
	}
	w.answer(r.Status, " hdr location "+location+literal(r.Suffix))
}

func (w *stepWriter) respond(r *dataplane.Response) {
	switch {
	case len(r.Body) > maxBody:
		w.refuse(fmt.Sprintf("answer with more than %d bytes", maxBody))
	case r.Body == "":
		w.answer(r.Status, "")
	default:
		w.line("http-request return status %d if { var(txn.grpc) -m found }", r.Status)
		w.answer(r.Status, " content-type "+word(cmp.Or(r.ContentType, "text/plain"))+" file "+w.file("body", r.Body))
	}
}
