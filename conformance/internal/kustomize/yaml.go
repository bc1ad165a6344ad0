// This file reads YAML files as trees with positions. Its functions take nil and
// values of the wrong shape for absent, since Kustomize is the judge of those.

package kustomize

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/conformance/internal/bundle"
)

const maxFileBytes = 256 << 20

// files reads each file once. The trees must not be changed.
type files struct{ byPath sync.Map }

func (f *files) read(path string) ([]*yaml.Node, error) {
	read, _ := f.byPath.LoadOrStore(path, sync.OnceValues(func() ([]*yaml.Node, error) { return readFile(path) }))
	return read.(func() ([]*yaml.Node, error))()
}

func readFile(path string) ([]*yaml.Node, error) {
	data, err := bundle.ReadFile(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return parse(data)
}

// parse returns the documents before any error, with a List's items in its place.
func parse(data []byte) (docs []*yaml.Node, err error) {
	for dec := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var doc yaml.Node
		if err := dec.Decode(&doc); errors.Is(err, io.EOF) {
			return docs, nil
		} else if err != nil {
			return docs, err
		}
		if root := doc.Content[0]; get(root, "items") != nil {
			docs = append(docs, items(get(root, "items"))...)
		} else if root.ShortTag() != "!!null" {
			docs = append(docs, root)
		}
	}
}

func resolve(n *yaml.Node) *yaml.Node {
	if n != nil && n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// entry returns a key of a mapping and its value, which may be an alias.
func entry(n *yaml.Node, name string) (key, value *yaml.Node) {
	if n = resolve(n); n != nil && n.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(n.Content, 2) {
			if pair[0].Value == name {
				return pair[0], pair[1]
			}
		}
	}
	return nil, nil
}

func get(n *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		_, n = entry(n, key)
	}
	return resolve(n)
}

func text(n *yaml.Node, keys ...string) string {
	if n = get(n, keys...); n != nil {
		return n.Value
	}
	return ""
}

func items(n *yaml.Node) []*yaml.Node {
	if n = resolve(n); n != nil && n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return nil
}

// scalars returns the values under keys, through any lists on the way.
func scalars(n *yaml.Node, keys ...string) (found []*yaml.Node) {
	list := items(n)
	if list == nil {
		list = []*yaml.Node{n}
	}
	for _, item := range list {
		switch item = resolve(item); {
		case item == nil:
		case len(keys) > 0:
			found = append(found, scalars(get(item, keys[0]), keys[1:]...)...)
		case item.Kind == yaml.ScalarNode && item.Value != "":
			found = append(found, item)
		}
	}
	return found
}

// ensure returns the value of a key, which it makes empty unless it is of the given kind.
func ensure(mapping *yaml.Node, key string, kind yaml.Kind) *yaml.Node {
	value := get(mapping, key)
	if value == nil {
		value = new(yaml.Node)
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
	}
	if value.Kind != kind {
		*value = yaml.Node{Kind: kind}
	}
	return value
}
