package pack

// This file builds and edits trees, and writes them as YAML. What it adds has no place
// and no parent, which only messages need.

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/internal/document"
	"github.com/routekit/routekit/route/internal/schema"
)

type node = document.Node

func mapping() *node            { return &node{Kind: document.Map} }
func list(items ...*node) *node { return &node{Kind: document.List, Items: items} }
func text(s string) *node       { return &node{Kind: document.String, Text: s} }

func clone(n *node) *node {
	if n == nil {
		return nil
	}
	return mapping().Add("", n)
}

// fromValue returns the tree of a value that cannot fail to marshal.
func fromValue(v any) *node {
	data, _ := json.Marshal(v)
	roots, _ := document.Parse(document.Chunk{Text: "[" + string(data) + "]"}, document.Limits{Bytes: schema.Unlimited / 2, Depth: len(data) + 1})
	return roots[0].Items[0]
}

func fromFields(fields []match.Field) *node {
	if len(fields) == 0 {
		return nil
	}
	return fromValue(fields)
}

// set gives a key of m a value, or removes the key if that is nil. It returns m.
func set(m *node, key string, value *node) *node {
	if value == nil {
		remove(m, key)
		return m
	}
	entry := *value
	entry.Key = key
	if i := slices.IndexFunc(m.Items, func(n *node) bool { return n.Key == key }); i >= 0 {
		entry.Repeated, m.Items[i] = m.Items[i].Repeated, &entry
	} else {
		m.Items = append(m.Items, &entry)
	}
	return m
}

func remove(m *node, keys ...string) {
	m.Items = slices.DeleteFunc(m.Items, func(n *node) bool { return slices.Contains(keys, n.Key) })
}

// write adds a document to the output.
func (p *packer) write(root *node) {
	out := bytes.NewBuffer(p.text)
	if out.Len() > 0 {
		out.WriteString("---\n")
	}
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(p.toYAML(root)), encoder.Close()); err != nil {
		p.errorf(p.Root, "%v", err)
	}
	p.text = out.Bytes()
}

// toYAML spells each value so that YAML 1.1 and 1.2 read it as kubectl read the original.
func (p *packer) toYAML(n *node) *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text}
	if n.Repeated {
		p.errorf(n, "this key is repeated; remove one")
	}
	switch n.Kind {
	case document.Faulty:
		p.errorf(n, "%s", n.Text)
	case document.Null:
		y.Value = "null"
	case document.Bool:
		y.Value = strconv.FormatBool(n.True())
	case document.Number:
		y.Value = schema.Canonical(n)
	case document.String:
		return stringNode(n.Text)
	case document.List:
		y.Kind = yaml.SequenceNode
		for _, item := range n.Items {
			y.Content = append(y.Content, p.toYAML(item))
		}
	case document.Map:
		y.Kind = yaml.MappingNode
		for _, item := range n.Items {
			y.Content = append(y.Content, stringNode(item.Key), p.toYAML(item))
		}
	}
	return y
}

// otherType matches what only YAML 1.1 takes for something else than a string. The
// encoder quotes the rest.
var otherType = regexp.MustCompile(`^((?i:y|n|yes|no|on|off)|<<|=|[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?)$`)

func stringNode(s string) *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	// A block cannot show a control character, nor be trusted with blanks at its start.
	isHidden := func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }
	if otherType.MatchString(s) || strings.ContainsFunc(s, isHidden) || strings.TrimLeft(s, " \n") != s {
		y.Style = yaml.DoubleQuotedStyle
	}
	return y
}
