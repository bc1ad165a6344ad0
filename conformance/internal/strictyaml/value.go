package strictyaml

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/route/api"
)

// A Value is a place in a document. Reading it as a shape that it does not have
// records a problem and gives the zero value. Null reads as every zero value.
type Value struct {
	doc  *document
	node *yaml.Node // never an alias
	path string
}

// Line returns the line on which v starts.
func (v Value) Line() int { return v.node.Line }

// Problems counts the problems of v's document so far.
func (v Value) Problems() int { return len(v.doc.problems) }

// Errorf records a problem with v.
func (v Value) Errorf(format string, args ...any) {
	v.doc.add(api.Problem{Line: v.node.Line, Column: v.node.Column, Field: v.path, Message: fmt.Sprintf(format, args...)})
}

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.node.Kind == yaml.ScalarNode && v.node.ShortTag() == "!!null" }

// IsList reports whether v is a list.
func (v Value) IsList() bool { return v.node.Kind == yaml.SequenceNode }

// is reports whether v is of the given kind and, if any are given, has one of the tags.
func (v Value) is(want string, kind yaml.Kind, tags ...string) bool {
	if v.IsNull() {
		return false
	}
	if v.node.Kind == kind && (tags == nil || slices.Contains(tags, v.node.ShortTag())) {
		return true
	}
	v.Errorf("want %s, not %s", want, v.describe())
	return false
}

func (v Value) describe() string {
	switch {
	case v.node.Kind == yaml.MappingNode:
		return "a mapping"
	case v.IsList():
		return "a list"
	case v.node.ShortTag() == "!!str":
		return fmt.Sprintf("the string %.40q", v.node.Value)
	}
	return fmt.Sprintf("%.40s", v.node.Value)
}

// Text returns a scalar as it is written, so that 1.10 and True need no quotes.
func (v Value) Text() string {
	if !v.is("a string", yaml.ScalarNode) {
		return ""
	}
	if v.node.ShortTag() == "!!binary" {
		return scalar[string](v, "base64", "!!binary")
	}
	return v.node.Value
}

// Texts returns a list of scalars, or one scalar as a list.
func (v Value) Texts() (texts []string) {
	if v.node.Kind == yaml.ScalarNode && !v.IsNull() {
		return []string{v.Text()}
	}
	for _, item := range v.List() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Int returns a whole number that is not negative.
func (v Value) Int() int {
	n := scalar[int](v, "a whole number", "!!int")
	if n < 0 {
		v.Errorf("must not be negative")
	}
	return n
}

// Float returns a finite number.
func (v Value) Float() float64 {
	f := scalar[float64](v, "a number", "!!int", "!!float")
	if math.IsNaN(f) || math.IsInf(f, 0) {
		v.Errorf("must be a finite number")
	}
	return f
}

// Bool returns true or false.
func (v Value) Bool() bool { return scalar[bool](v, "true or false", "!!bool") }

func scalar[T any](v Value, want string, tags ...string) (t T) {
	if v.is(want, yaml.ScalarNode, tags...) && v.node.Decode(&t) != nil {
		v.Errorf("want %s, not %s", want, v.describe())
	}
	return t
}

// List returns the items of a list.
func (v Value) List() (items []Value) {
	if v.is("a list", yaml.SequenceNode) {
		for i, n := range v.node.Content {
			items = append(items, Value{v.doc, resolve(n), v.path + "[" + strconv.Itoa(i) + "]"})
		}
	}
	return items
}

// Map calls visit with each entry of a mapping, in order.
func (v Value) Map(visit func(key string, value Value)) {
	v.entries(func(key, value Value) { visit(key.node.Value, value) })
}

// Fields holds a reader for each key that a mapping may have.
type Fields map[string]func(Value)

// Struct reads a mapping with known keys.
func (v Value) Struct(fields Fields) {
	v.entries(func(key, value Value) {
		if read, ok := fields[key.node.Value]; ok {
			read(value)
			return
		}
		key.path = v.path
		key.Errorf("unknown field %q; the fields here are %s", key.node.Value, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
	})
}

// Into returns a reader that stores what read returns.
func Into[T any](p *T, read func(Value) T) func(Value) {
	return func(v Value) { *p = read(v) }
}

func (v Value) entries(visit func(key, value Value)) {
	if !v.is("a mapping", yaml.MappingNode) {
		return
	}
	lines := map[string]int{}
	for pair := range slices.Chunk(merged(v.node), 2) {
		path := strings.TrimPrefix(v.path+"."+pair[0].Value, ".")
		key := Value{v.doc, pair[0], path}
		if line, repeated := lines[key.node.Value]; repeated {
			key.Errorf("repeats the key on line %d", line)
		} else if key.node.Kind != yaml.ScalarNode {
			key.Errorf("a key must be a string")
		} else {
			lines[key.node.Value] = key.Line()
			visit(key, Value{v.doc, pair[1], path})
		}
	}
}

// merged returns a mapping's keys and values in turn, with aliases resolved and
// merge keys carried out. A merge key that cannot be stays as it is.
func merged(n *yaml.Node) []*yaml.Node {
	var own, inherited []*yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := resolve(pair[0]), resolve(pair[1])
		sources := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			sources = value.Content
		}
		notMapping := func(n *yaml.Node) bool { return resolve(n).Kind != yaml.MappingNode }
		if key.ShortTag() != "!!merge" || slices.ContainsFunc(sources, notMapping) {
			own = append(own, key, value)
			continue
		}
		for _, source := range sources {
			inherited = append(inherited, merged(resolve(source))...)
		}
	}
	if inherited == nil {
		return own
	}
	taken := map[string]bool{}
	for pair := range slices.Chunk(own, 2) {
		taken[pair[0].Value] = true
	}
	for pair := range slices.Chunk(inherited, 2) {
		if !taken[pair[0].Value] {
			taken[pair[0].Value] = true
			own = append(own, pair...)
		}
	}
	return own
}
