package document

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Limits bound the work that one document may cause.
type Limits struct {
	Bytes int // of its text, and of what its aliases stand for
	Depth int // of nested lists and mappings
}

func (l Limits) tooDeep(at Pos) *Error {
	return &Error{at, fmt.Sprintf("lists and mappings nest deeper than the limit of %d", l.Depth)}
}

// Parse returns the values in one document: none if it is empty, and several if
// it is a stream of JSON values. The error is an [*Error].
func Parse(doc Chunk, limits Limits) ([]*Node, error) {
	doc = doc.skipComments()
	if doc.Text == "" {
		return nil, nil
	}
	parse := parseYAML
	if startsFlow(doc.Text) {
		parse = parseFlow
	}
	valid := utf8.ValidString(doc.Text)
	if !valid {
		doc.Text = strings.ToValidUTF8(doc.Text, notUTF8)
	}
	roots, err := parse(doc, limits)
	if err != nil {
		return nil, err
	}
	if !valid {
		for _, root := range roots {
			markNotUTF8(root)
		}
	}
	return roots, nil
}

// parseFlow reads JSON or flow YAML. JSON goes first because YAML 1.1 lacks some
// of its escapes, and its streams.
func parseFlow(doc Chunk, limits Limits) ([]*Node, *Error) {
	values, jsonErr := splitJSON(doc, limits)
	if jsonErr == nil {
		return parseJSON(values, limits)
	}
	if jsonErr.Message == CommentMessage { // YAML would make it part of a key
		return nil, jsonErr
	}
	roots, err := parseYAML(doc, limits)
	if err != nil && (len(values) > 0 || looksLikeJSON(doc.Text)) {
		if cause := unrendered(doc, jsonErr.Pos); cause != nil {
			return nil, cause
		}
		return nil, jsonErr
	}
	return roots, err
}

const space = " \t\r\n"

func startsFlow(text string) bool {
	text = strings.TrimLeft(text, space)
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

func looksLikeJSON(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, "{["+space), `"`)
}

func (c Chunk) skipSpace() Chunk {
	return c.from(len(c.Text) - len(strings.TrimLeft(c.Text, space)))
}

// skipComments drops the leading lines that hold no content.
func (c Chunk) skipComments() Chunk {
	skipped := 0
	for line := range strings.Lines(c.Text) {
		content := strings.TrimLeft(line, space)
		if content != "" && content[0] != '#' && !strings.HasPrefix(line, "%YAML") && !strings.HasPrefix(line, "%TAG") {
			break
		}
		if strings.ContainsAny(line, "\u0085\u2028\u2029") { // these end a comment too
			break
		}
		skipped += len(line)
	}
	return c.from(skipped)
}

// notUTF8 is a private-use character that stands in for bytes of some other
// encoding. They are harmless in a comment, and a fault in a value.
const notUTF8 = "\U0010FFFD"

func markNotUTF8(n *Node) {
	if strings.Contains(n.Key, notUTF8) || strings.Contains(n.Text, notUTF8) {
		n.Key = strings.ReplaceAll(n.Key, notUTF8, "\uFFFD")
		n.fault("this text is not UTF-8; save the file as UTF-8")
	}
	for _, item := range n.Items {
		markNotUTF8(item)
	}
}

func (n *Node) fault(why string) {
	n.Kind, n.Text, n.Items = Faulty, why, nil
}
