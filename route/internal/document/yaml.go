package document

import (
	"encoding/base64"
	"errors"
	"io"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

func parseYAML(doc Chunk, limits Limits) ([]*Node, *Error) {
	sources, err := decodeYAML(doc.Text)
	if err != nil {
		return nil, syntaxError(doc, err, limits)
	}
	c := converter{doc.Start}
	roots := make([]*Node, len(sources))
	for i, source := range sources {
		if err := c.checkSize(source, limits); err != nil {
			return nil, err
		}
		roots[i] = new(Node)
		c.convert(roots[i], source)
	}
	return roots, nil
}

// decodeYAML reads to the end, so that text after a value is never overlooked.
func decodeYAML(text string) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, doc.Content...)
	}
}

// A converter turns the YAML nodes of a document that starts at start into ours.
type converter struct {
	start Pos
}

func (c converter) pos(y *yaml.Node) Pos {
	if y.Line == 1 {
		return Pos{c.start.Line, c.start.Column + int32(y.Column) - 1}
	}
	return Pos{c.start.Line + int32(y.Line) - 1, int32(y.Column)}
}

func target(y *yaml.Node) *yaml.Node {
	if y.Kind == yaml.AliasNode {
		return y.Alias
	}
	return y
}

func (c converter) convert(n *Node, y *yaml.Node) {
	n.Pos = c.pos(y)
	switch y = target(y); y.Kind {
	case yaml.SequenceNode:
		n.Kind = List
		n.newItems(len(y.Content))
		for i, item := range y.Content {
			c.convert(n.Items[i], item)
		}
	case yaml.MappingNode:
		c.mapping(n, y)
	default:
		scalar(n, y)
	}
}

func (c converter) mapping(n *Node, y *yaml.Node) {
	n.Kind = Map
	n.newItems(len(y.Content) / 2)
	merges := false
	for i, item := range n.Items {
		key := target(y.Content[2*i])
		if key.Kind == yaml.MappingNode { // how YAML reads {{ .Values.name }}
			n.fault(templateMessage)
			return
		}
		item.Key, item.KeyPos = key.Value, c.pos(y.Content[2*i])
		c.convert(item, y.Content[2*i+1])
		if key.Tag == "!!merge" {
			merges = true
		} else if !keepsSpelling(key) {
			item.Pos = item.KeyPos
			item.fault("kubectl does not read this key as the text that it shows; put it in quotes")
		}
	}
	if merges {
		n.merge()
	} else {
		n.markRepeats()
	}
}

// keepsSpelling reports whether kubectl turns a key into the string that it was
// written as. It turns on into "true", and 010 into "8".
func keepsSpelling(key *yaml.Node) bool {
	if key.Kind != yaml.ScalarNode {
		return false
	}
	var n Node
	switch scalar(&n, key); n.Kind {
	case Bool:
		return n.Text == strconv.FormatBool(n.True())
	case Number:
		f, err := strconv.ParseFloat(n.Text, 64)
		return err == nil && n.Text == strconv.FormatFloat(f, 'f', -1, 64)
	}
	return n.Kind == String
}

// merge replaces the << entries of a Map with the entries that they offer and
// that it lacks. Earlier offers beat later ones.
func (n *Node) merge() {
	entries := n.Items
	n.Items = nil
	own := make(map[string]*Node)
	for _, entry := range entries {
		if entry.Key != "<<" {
			entry.Repeated = own[entry.Key] != nil
			own[entry.Key] = entry
			n.adopt(entry)
		}
	}
	merged := make(map[string]bool)
	for _, entry := range entries {
		if entry.Key != "<<" {
			continue
		}
		offers := []*Node{entry}
		if entry.Kind == List {
			offers = entry.Items
		}
		for _, offer := range offers {
			if offer.Kind != Map {
				n.fault("the merge key << takes a mapping, or a list of mappings")
				return
			}
			for _, item := range offer.Items {
				if mine := own[item.Key]; mine != nil {
					mine.Overrides = mine.Overrides || mine.KeyPos.before(entry.KeyPos)
				} else if !merged[item.Key] || item.Repeated {
					merged[item.Key] = true
					n.adopt(item)
				}
			}
		}
	}
}

func (p Pos) before(q Pos) bool {
	return p.Line < q.Line || p.Line == q.Line && p.Column < q.Column
}

// scalar types a scalar by YAML 1.1, as kubectl does.
func scalar(n *Node, y *yaml.Node) {
	n.Text = y.Value
	switch y.Tag {
	case "!!str", "!!timestamp", "!!merge":
		n.Kind = String
		if _, ok := boolean(y.Value); ok && y.Style == 0 {
			n.Kind = Bool
		}
	case "!!null":
		n.Kind = Null
	case "!!int", "!!float":
		n.Kind = Number
	case "!!bool":
		n.Kind = Bool
		if _, ok := boolean(y.Value); !ok {
			n.fault("a !!bool value must be true or false")
		}
	case "!!binary":
		data, err := base64.StdEncoding.DecodeString(y.Value)
		n.Kind, n.Text = String, string(data)
		if err != nil {
			n.fault("a !!binary value must be base64")
		}
	default:
		n.fault("YAML reads a leading ! as a tag, and this tag is unknown; put the value in quotes")
	}
}

func boolean(text string) (value, ok bool) {
	switch text {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}
