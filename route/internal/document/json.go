package document

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
)

// splitJSON returns the JSON values of a document, as far as they are valid.
func splitJSON(doc Chunk, limits Limits) ([]Chunk, *Error) {
	var values []Chunk
	for doc.Text != "" {
		decoder := json.NewDecoder(strings.NewReader(doc.Text))
		if err := decoder.Decode(new(discard)); err != nil {
			offset := len(strings.TrimRight(doc.Text, space))
			if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
				offset = int(syntax.Offset) - 1
			}
			if startsComment(doc.Text, offset) {
				return values, &Error{doc.from(offset).Start, CommentMessage}
			}
			if strings.Contains(err.Error(), "exceeded max depth") {
				return values, limits.tooDeep(doc.Start)
			}
			return values, &Error{doc.from(offset).Start, jsonMessage(err)}
		}
		end := int(decoder.InputOffset())
		values = append(values, Chunk{Text: doc.Text[:end], Start: doc.Start})
		doc = doc.from(end).skipSpace()
		if strings.HasPrefix(doc.Text, "#") {
			doc = doc.skipComments()
		}
	}
	return values, nil
}

// CommentMessage is the error for a comment in the style of JavaScript.
const CommentMessage = "neither JSON nor YAML has comments with // or /*; remove it"

// startsComment tells a comment at offset from a path that is a value in flow YAML.
func startsComment(text string, offset int) bool {
	return (strings.HasPrefix(text[offset:], "//") || strings.HasPrefix(text[offset:], "/*")) &&
		!strings.HasSuffix(strings.TrimRight(text[:offset], space), ":")
}

// Decoding into a discard only checks the syntax.
type discard struct{}

func (*discard) UnmarshalJSON([]byte) error { return nil }

const cutShort = "invalid JSON: it ends before every bracket and quote is closed; was the file cut short?"

// jsonMessage words an error of package json, without the character it quotes.
func jsonMessage(err error) string {
	rest, ok := strings.CutPrefix(err.Error(), "invalid character '")
	if !ok {
		return cutShort
	}
	_, where, _ := strings.Cut(rest[1:], "' ")
	return "invalid JSON: unexpected character " + where
}

// parseJSON builds the trees of values that are known to be valid.
func parseJSON(values []Chunk, limits Limits) ([]*Node, *Error) {
	roots := make([]*Node, len(values))
	for i, value := range values {
		p := jsonParser{rest: value.Text, pos: value.Start}
		if roots[i] = p.value(limits.Depth); roots[i] == nil {
			return nil, limits.tooDeep(p.pos)
		}
	}
	return roots, nil
}

// A jsonParser exists because package json does not say where a value is.
type jsonParser struct {
	rest string
	pos  Pos
}

func (p *jsonParser) take(n int) string {
	text := p.rest[:n]
	p.rest, p.pos = p.rest[n:], p.pos.after(text)
	return text
}

// peek moves past space and separators and returns the next byte.
func (p *jsonParser) peek() byte {
	p.take(len(p.rest) - len(strings.TrimLeft(p.rest, space+",:")))
	return p.rest[0]
}

// value returns the next value, or nil if it nests deeper than depth.
func (p *jsonParser) value(depth int) *Node {
	first := p.peek()
	n := &Node{Pos: p.pos}
	switch first {
	case '{':
		n.Kind = Map
		return p.collection(n, '}', depth)
	case '[':
		n.Kind = List
		return p.collection(n, ']', depth)
	case '"':
		n.Kind, n.Text = String, p.string()
		return n
	case 't', 'f':
		n.Kind = Bool
	case 'n':
		n.Kind = Null
	default:
		n.Kind = Number
	}
	end := strings.IndexAny(p.rest, space+",]}")
	if end < 0 {
		end = len(p.rest)
	}
	n.Text = p.take(end)
	return n
}

func (p *jsonParser) collection(n *Node, closer byte, depth int) *Node {
	if depth == 0 {
		return nil
	}
	p.take(1)
	for p.peek() != closer {
		var key string
		var keyPos Pos
		if n.Kind == Map {
			keyPos = p.pos
			key = p.string()
		}
		item := p.value(depth - 1)
		if item == nil {
			return nil
		}
		item.Key, item.KeyPos = key, keyPos
		n.adopt(item)
	}
	p.take(1)
	if n.Kind == Map {
		n.markRepeats()
	}
	return n
}

func (p *jsonParser) string() string {
	end, escaped := 1, false
	for ; p.rest[end] != '"'; end++ {
		if p.rest[end] == '\\' {
			end++
			escaped = true
		}
	}
	quoted := p.take(end + 1)
	if !escaped {
		return strings.Clone(quoted[1:end]) // an object must not keep its file alive
	}
	var text string
	_ = json.Unmarshal([]byte(quoted), &text) // it is valid
	return text
}

// MarshalJSON implements [json.Marshaler].
func (n *Node) MarshalJSON() ([]byte, error) { return json.Marshal(n.plain()) }

func (n *Node) plain() any {
	switch n.Kind {
	case Bool:
		return n.True()
	case Number:
		if i, ok := n.Int(); ok {
			return i
		}
		if f, err := strconv.ParseFloat(strings.ReplaceAll(n.Text, "_", ""), 64); err == nil {
			return f
		}
		return json.Number(n.Text) // fails for YAML's infinities
	case String:
		return n.Text
	case List:
		list := make([]any, len(n.Items))
		for i, item := range n.Items {
			list[i] = item.plain()
		}
		return list
	case Map:
		entries := make(map[string]any, len(n.Items))
		for _, item := range n.Items {
			entries[item.Key] = item.plain()
		}
		return entries
	}
	return nil
}
