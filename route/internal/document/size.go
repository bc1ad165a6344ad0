package document

import (
	"fmt"

	"gopkg.in/yaml.v3"
)

// Like kubectl, we let aliases multiply the values of a document by at most
// maxAliasRatio. That keeps the cost of many small documents linear too.
const (
	maxAliasRatio  = 100
	minAliasValues = 1000 // the ratio is waived up to here
)

// An extent is the size of a value once its aliases are expanded.
type extent struct {
	values, bytes, depth int
}

// A meter measures a document without expanding it.
type meter struct {
	converter
	limits   Limits
	anchored map[*yaml.Node]extent
	written  int // values that the text spells out
	aliased  int // bytes that aliases stand for
	err      *Error
}

// checkSize refuses a document that nests too deeply or expands too far.
func (c converter) checkSize(root *yaml.Node, limits Limits) *Error {
	m := meter{converter: c, limits: limits}
	total := m.measure(root, 0)
	if m.err == nil && total.values > max(minAliasValues, maxAliasRatio*m.written) {
		m.err = &Error{c.pos(root), fmt.Sprintf("aliases expand this document past the limit of %d times its size", maxAliasRatio)}
	}
	return m.err
}

// measure returns the extent of y, which depth collections enclose.
func (m *meter) measure(y *yaml.Node, depth int) extent {
	m.written++
	e := extent{values: 1, bytes: len(y.Value) + len(", ")}
	switch y.Kind {
	case yaml.AliasNode:
		e = m.alias(y)
	case yaml.SequenceNode, yaml.MappingNode:
		e.depth = 1
	}
	if m.err == nil && depth+e.depth > m.limits.Depth {
		m.err = m.limits.tooDeep(m.pos(y))
	}
	for _, child := range y.Content {
		if m.err != nil {
			break
		}
		c := m.measure(child, depth+1)
		e = extent{e.values + c.values, e.bytes + c.bytes, max(e.depth, c.depth+1)}
	}
	if y.Anchor != "" {
		if m.anchored == nil {
			m.anchored = make(map[*yaml.Node]extent)
		}
		m.anchored[y] = e
	}
	return e
}

func (m *meter) alias(y *yaml.Node) extent {
	e, finished := m.anchored[y.Alias]
	m.aliased += e.bytes
	if !finished {
		m.err = &Error{m.pos(y), "this alias is inside the value that it stands for"}
	} else if m.aliased > m.limits.Bytes {
		m.err = &Error{m.pos(y), "aliases expand this document past the limit of " + ByteCount(m.limits.Bytes)}
	}
	return e
}

// ByteCount words a limit.
func ByteCount(n int) string {
	if n%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d bytes", n)
}
