package document

import (
	"regexp"
	"sort"
	"strconv"
	"strings"
)

// Package yaml reports a fault in its own terms, without a column, and often on
// the line where the enclosing mapping begins. This file finds the real place
// and a cause that a person can act on.

// A symptom explains the errors of package yaml that contain problem, if the
// faulty line has the sign. The sign's last group marks the column.
type symptom struct {
	problem string
	sign    *regexp.Regexp
	message string
}

var (
	lineStart = regexp.MustCompile(`^\s*()`)
	yamlError = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?((?s).*)`)
)

var symptoms = []symptom{
	{"", regexp.MustCompile(`^[ -]*(\t)`), "a tab in the indentation; YAML indents with spaces only"},
	{"", regexp.MustCompile(`^ *(\x{A0})`), "a no-break space in the indentation; replace it with a plain space"},
	{"", regexp.MustCompile(`^(<{7}|={7}|>{7})`), "a merge conflict marker; resolve the conflict"},
	{"", regexp.MustCompile("^(```)"), "a Markdown code fence; remove this line"},
	{"", regexp.MustCompile(`^ +(---) *$|^(-{4,}|--) *$`), `the line between two documents is exactly "---", not indented`},
	{"alphabetic or numeric", regexp.MustCompile(`(?:^|[\s\[{,])(\*)(?:\W|$)`), `YAML reads a leading * as an alias; put the value in quotes, as in "*.example.com"`},
	{"unknown anchor", regexp.MustCompile(`(\*)\w`), "this alias has no anchor before it in the same document; if it is plain text, put it in quotes"},
	{"escape", regexp.MustCompile(`(\\)[^\\"]`), "an unknown escape in double quotes; use single quotes, or double the backslash"},
	{"hexdecimal", regexp.MustCompile(`(\\)[xuU]`), "an incomplete escape in double quotes; use single quotes, or double the backslash"},
	{"unexpected end of stream", regexp.MustCompile(`(?:^|[\s\[{,])(["'])[^"']*$`), "this quote is never closed"},
	{"mapping values are not", regexp.MustCompile(`: [^#]*?(:)(?:\s|$)`), `a value that holds ": " must be in quotes`},
	{"mapping values are not", lineStart, `this key is indented under a plain value; check its indentation, and the ": " on the line before`},
	{"expected ':'", lineStart, `expected "key: value"; is the colon, or the space after it, missing?`},
	{"expected ',' or ']'", regexp.MustCompile(`^.*(\[)|^\s*()`), `a comma or the closing "]" of this list is missing`},
	{"expected ',' or '}'", regexp.MustCompile(`^.*(\{)|^\s*()`), `a comma or the closing "}" of this mapping is missing`},
	{"expected node content", regexp.MustCompile(`([\[{,]) *$`), `a value or a closing bracket is missing after this; was the file cut short?`},
	{"expected key", regexp.MustCompile(`: +(?:"[^"]*"|'[^']*'|\[.*\]|\{.*\}) *([^\s#])`), "text after the end of a value; put the whole value in quotes"},
	{"expected key", lineStart, "this line does not line up with the keys before it; check its indentation, and the quotes above it"},
	{"expected '-'", lineStart, "this line does not line up with the list before it; check its indentation"},
	{"sequence entries are not", regexp.MustCompile(`: +(-)`), `a list must start on a new line; if the "-" is text, put the value in quotes`},
	{"cannot start any token", regexp.MustCompile("(?:^|[\\s\\[{,])([@`%])"), "a value that starts with this character must be in quotes"},
	{"<document start>", lineStart, `text after the end of the document; check its indentation, or put "---" before it`},
}

func syntaxError(doc Chunk, err error, limits Limits) *Error {
	if i := strings.IndexFunc(doc.Text, forbidden); i >= 0 {
		return &Error{doc.from(i).Start, "a control character; is this a text file, saved as UTF-8 or UTF-16?"}
	}
	parts := yamlError.FindStringSubmatch(err.Error())
	reported, _ := strconv.Atoi(parts[1])
	problem := parts[2]
	line := faultyLine(doc, err, reported)
	if strings.Contains(problem, "exceeded max depth") {
		return limits.tooDeep(line.Start)
	}
	if cause := unrendered(doc, line.Start); cause != nil {
		return cause
	}
	if cause := earlierCause(doc, line.Start); cause != nil {
		return cause
	}
	for _, s := range symptoms {
		if !strings.Contains(problem, s.problem) {
			continue
		}
		if groups := s.sign.FindStringSubmatchIndex(line.Text); groups != nil {
			return &Error{line.from(max(groups[2], groups[len(groups)-2])).Start, "invalid YAML: " + s.message}
		}
	}
	if strings.Contains(problem, "unknown anchor") {
		problem = "unknown anchor" // its name could be a password that starts with *
	}
	return &Error{line.skipSpace().Start, "invalid YAML: " + problem}
}

var (
	slashComment = regexp.MustCompile(`^\s*(/[/*])`)
	noBreakSpace = regexp.MustCompile(`^[ -]*[\w./-]+:(\x{A0})`)
)

// earlierCause looks for what YAML takes for plain text, so that it fails only on
// a later line: a comment that opens the document, or a no-break space after a key.
func earlierCause(doc Chunk, at Pos) *Error {
	if found := slashComment.FindStringSubmatchIndex(doc.Text); found != nil {
		return &Error{doc.from(found[2]).Start, CommentMessage}
	}
	for line := range strings.Lines(doc.Text) {
		if distance := at.Line - doc.Start.Line; distance == 0 || distance == 1 {
			if found := noBreakSpace.FindStringSubmatchIndex(line); found != nil {
				return &Error{doc.from(found[2]).Start, "invalid YAML: a no-break space after the colon; replace it with a plain space"}
			}
		}
		doc = doc.from(len(line))
	}
	return nil
}

// forbidden reports whether YAML forbids r even in quotes.
func forbidden(r rune) bool {
	return r < ' ' && !strings.ContainsRune(space, r) || 0x7F <= r && r <= 0x9F && r != 0x85 || r == 0xFFFE || r == 0xFFFF
}

// maxSearched is the size up to which a document is parsed again to find a fault.
const maxSearched = 256 << 10

// faultyLine returns the first line at which the document, cut off there, fails
// with err. In a large document it trusts the reported line.
func faultyLine(doc Chunk, err error, reported int) Chunk {
	starts := []int{0}
	for line := range strings.Lines(doc.Text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	last := len(starts) - 2
	i := min(max(reported-1, 0), last)
	if len(doc.Text) <= maxSearched {
		// An unclosed quote on the first line is reported wherever the text ends.
		unclosed := func(err error) bool { return strings.HasSuffix(err.Error(), "end of stream") }
		i = sort.Search(last, func(i int) bool {
			_, e := decodeYAML(doc.Text[:starts[i+1]])
			return e != nil && (e.Error() == err.Error() || reported > last && unclosed(e) && unclosed(err))
		})
	}
	line := doc.from(starts[i])
	line.Text = strings.TrimSuffix(doc.Text[starts[i]:starts[i+1]], "\n")
	return line
}
