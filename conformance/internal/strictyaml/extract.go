package strictyaml

import (
	"bytes"
	"slices"

	"gopkg.in/yaml.v3"
)

// Extract returns v as a document of its own that any YAML reader accepts: in
// block style, without anchors or merge keys. Line i of the text, counting from
// 0, came from line lines[i] of v's file.
func (v Value) Extract() (text []byte, lines []int) {
	original := plain(v.node)
	var buf bytes.Buffer
	enc := yaml.NewEncoder(&buf)
	enc.SetIndent(2)
	var written yaml.Node
	err := enc.Encode(original)
	if err == nil {
		err = enc.Close()
	}
	if err == nil {
		err = yaml.Unmarshal(buf.Bytes(), &written)
	}
	if err != nil {
		v.Errorf("cannot be written as a document: %v", err)
		return nil, nil
	}
	lines = make([]int, bytes.Count(buf.Bytes(), []byte("\n")))
	for _, root := range written.Content {
		trace(root, original, lines)
	}
	for i := 1; i < len(lines); i++ {
		if lines[i] == 0 { // the inside of a long string
			lines[i] = lines[i-1]
		}
	}
	return buf.Bytes(), lines
}

// plain returns a copy of n without aliases, anchors, comments or flow style.
func plain(n *yaml.Node) *yaml.Node {
	n = resolve(n)
	out := &yaml.Node{Kind: n.Kind, Style: n.Style &^ yaml.FlowStyle, Tag: n.Tag, Value: n.Value, Line: n.Line}
	if out.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		// yaml.v3 writes some block scalars in a way that reads back differently.
		out.Style = out.Style&yaml.TaggedStyle | yaml.DoubleQuotedStyle
	}
	if n.Kind == yaml.MappingNode {
		out.Content = merged(n)
	} else {
		out.Content = slices.Clone(n.Content)
	}
	for i, child := range out.Content {
		out.Content[i] = plain(child)
	}
	return out
}

// trace notes the original line of the first node on each written line.
func trace(written, original *yaml.Node, lines []int) {
	if i := written.Line - 1; i < len(lines) && lines[i] == 0 && written.Kind == yaml.ScalarNode {
		lines[i] = original.Line
	}
	for i := range min(len(written.Content), len(original.Content)) {
		trace(written.Content[i], original.Content[i], lines)
	}
}
