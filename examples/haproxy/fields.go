package main

// HAProxy's own functions read headers, parameters and cookies otherwise than an export
// asks: they take the last of several, and do not decode names. So patterns read them.

import (
	"fmt"
	"iter"
	"strings"

	"github.com/routekit/routekit/route/dataplane"
)

// A field is a header, a query parameter or a cookie.
type field struct {
	kind fieldKind
	name string
}

type fieldKind int

const (
	header fieldKind = iota
	parameter
	cookie
)

func fieldsOf(m *dataplane.Match) iter.Seq2[field, dataplane.Text] {
	return func(yield func(field, dataplane.Text) bool) {
		for kind, list := range [][]dataplane.Field{header: m.Headers, parameter: m.Query, cookie: m.Cookies} {
			for _, f := range list {
				if fieldKind(kind) == header {
					f.Name = strings.ToLower(f.Name)
				}
				if !yield(field{fieldKind(kind), f.Name}, f.Text) {
					return
				}
			}
		}
	}
}

// variable returns the one that holds a field's value, and is unset if that is absent.
func (m *matcher) variable(f field) string {
	if name := m.fields[f]; name != "" {
		return name
	}
	name := fmt.Sprint("txn.f", len(m.fields))
	m.fields[f] = name
	capture := func(sample, pattern, then string) {
		m.reads = append(m.reads, fmt.Sprintf("set-var(%s) %s if { %s -m reg %s }", name, word(sample+","+regsub(pattern, `\1`)+then), sample, word(pattern)))
	}
	switch f.kind {
	case header:
		m.reads = append(m.reads, readHeader(name, f.name, ",")...)
	case parameter:
		capture("query", `^(?:[^&]*+&)*?`+anyEscaping(f.name)+`(?:=((?:[^&%]++|%[[:xdigit:]]{2})*+))?(?:&.*)?$`, ",url_dec(1)")
	case cookie:
		const value = `[ !#-:<-\[\]-~]*?`
		capture("req.hdrs", `(?s)^(?:[^\n]*+\n)*?cookie: (?:[^\r;]*+;)*?[ \t]*`+exactly(f.name)+`[ \t]*=(?|"(`+value+`)"|(`+value+`))[ \t]*[;\r].*`, "")
	}
	return name
}

// readHeader returns the actions that set a variable to the joined lines of a header.
func readHeader(variable, name, separator string) []string {
	line := exactly(name) + `: ([^\r]*)\r\n`
	joined := fmt.Sprintf("req.hdrs,%s,%s,bytes(%d)", regsub("("+line+`)|[^\r]*\r\n`, `\1`), regsub(line, separator+`\1`), len(separator))
	return []string{
		fmt.Sprintf("set-var(%s) %s", variable, word("req.fhdr("+argument(name)+")")),
		fmt.Sprintf("set-var(%s) %s if { %s gt 1 }", variable, word(joined), word("req.fhdr_cnt("+argument(name)+")")),
	}
}

// anyEscaping returns a pattern for every way to write a name in a query.
func anyEscaping(name string) string {
	var b strings.Builder
	for _, c := range []byte(name) {
		switch c {
		case '%', '&', '+', '=':
			fmt.Fprintf(&b, "(?i:%%%02x)", c)
		case ' ':
			b.WriteString(`(?:%20|\+)`)
		default:
			fmt.Fprintf(&b, "(?:%s|(?i:%%%02x))", exactly(string([]byte{c})), c)
		}
	}
	return b.String()
}
