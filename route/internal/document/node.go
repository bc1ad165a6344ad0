package document

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Pos is a place in a file. Lines and columns count from 1, in characters.
type Pos struct {
	Line, Column int32
}

// after returns the place at which text ends, if it starts at p.
func (p Pos) after(text string) Pos {
	if i := strings.LastIndexByte(text, '\n'); i >= 0 {
		p = Pos{p.Line + int32(strings.Count(text, "\n")), 1}
		text = text[i+1:]
	}
	p.Column += int32(utf8.RuneCountInString(text))
	return p
}

// An Error says why text is not a document.
type Error struct {
	Pos     Pos
	Message string
}

func (e *Error) Error() string { return e.Message }

// A Kind is the type of a value.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
	Faulty // cannot be read; Text says why
)

// String names the kind for a message.
func (k Kind) String() string {
	return [...]string{"an empty value", "true or false", "a number", "a string", "a list", "a mapping", "a faulty value"}[k]
}

// A Node is a value in a document. The methods that read a node take nil for an
// absent value.
type Node struct {
	Key    string  // if Parent is a Map
	Text   string  // of a scalar, as written but for quotes and escapes
	Items  []*Node // of a List or Map
	Parent *Node

	Pos    Pos // zero for a value that the text does not hold
	KeyPos Pos
	index  int32
	Kind   Kind

	Repeated  bool // an earlier entry of Parent has the same key
	Overrides bool // a later merge key offers another value for this key
	Rejected  bool // an error names this node
}

// newItems gives n a number of blank items, in one allocation.
func (n *Node) newItems(count int) {
	nodes := make([]Node, count)
	n.Items = make([]*Node, count)
	for i := range nodes {
		nodes[i].Parent, nodes[i].index = n, int32(i)
		n.Items[i] = &nodes[i]
	}
}

// Add appends a copy of value, without its places, and returns the copy.
func (n *Node) Add(key string, value *Node) *Node {
	item := &Node{Key: key, Kind: value.Kind, Text: value.Text}
	n.adopt(item)
	for _, v := range value.Items {
		item.Add(v.Key, v)
	}
	return item
}

// Reset takes back what checking did to the tree below n: the values that were
// added, and the marks of errors.
func (n *Node) Reset() {
	n.Rejected = false
	n.Items = slices.DeleteFunc(n.Items, func(item *Node) bool { return item.Pos.Line == 0 })
	for _, item := range n.Items {
		item.Reset()
	}
}

func (n *Node) adopt(item *Node) {
	item.Parent, item.index = n, int32(len(n.Items))
	n.Items = append(n.Items, item)
}

// Get returns the value under key, or nil if it is absent or null.
func (n *Node) Get(key string) *Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	for _, item := range n.Items {
		if item.Key == key && item.Kind != Null {
			return item
		}
	}
	return nil
}

// Has reports whether there is a value under key.
func (n *Node) Has(key string) bool { return n.Get(key) != nil }

// Str returns the text of the scalar under key, or "".
func (n *Node) Str(key string) string {
	if v := n.Get(key); v != nil && v.Kind != Faulty {
		return v.Text
	}
	return ""
}

// List returns the items of the list under key.
func (n *Node) List(key string) []*Node {
	if v := n.Get(key); v != nil && v.Kind == List {
		return v.Items
	}
	return nil
}

// Int returns the value of a whole number, in any of YAML 1.1's spellings.
func (n *Node) Int() (int64, bool) {
	if n == nil || n.Kind != Number {
		return 0, false
	}
	text := strings.ReplaceAll(n.Text, "_", "")
	if i, err := strconv.ParseInt(text, 0, 64); err == nil {
		return i, true
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || f != math.Trunc(f) || math.Abs(f) > 1<<53 {
		return 0, false
	}
	return int64(f), true
}

// True reports whether n is one of YAML 1.1's spellings of true.
func (n *Node) True() bool {
	value, _ := boolean(n.Text)
	return n.Kind == Bool && value
}

// Place returns where to look for n: at a scalar itself, at the key of a
// collection, or at the nearest enclosing value that the text holds.
func (n *Node) Place() Pos {
	for n.Pos.Line == 0 && n.Parent != nil {
		n = n.Parent
	}
	if (n.Kind == List || n.Kind == Map || n.Kind == Null) && n.KeyPos.Line > 0 {
		return n.KeyPos
	}
	return n.Pos
}

// Path returns the way from root down to n, such as "spec.rules[0].name".
func (n *Node) Path(root *Node) string {
	if n == root || n.Parent == nil {
		return ""
	}
	path := n.Parent.Path(root)
	switch {
	case n.Parent.Kind == List:
		return path + "[" + strconv.Itoa(int(n.index)) + "]"
	case n.Key == "":
		return path
	case len(n.Key) > maxQuoted || strings.ContainsAny(n.Key, "./[] "):
		return path + "[" + Quote(n.Key) + "]"
	case path == "":
		return n.Key
	}
	return path + "." + n.Key
}

const maxQuoted = 64

// Quote quotes a user's text for a message, cutting it short if it is long.
func Quote(text string) string {
	if len(text) > maxQuoted {
		return strconv.Quote(strings.ToValidUTF8(text[:maxQuoted], "") + "...")
	}
	return strconv.Quote(text)
}

// markRepeats marks the entries of a Map whose key came before.
func (n *Node) markRepeats() {
	if len(n.Items) <= 8 { // the usual case needs no table
		for i, item := range n.Items {
			for _, earlier := range n.Items[:i] {
				item.Repeated = item.Repeated || earlier.Key == item.Key
			}
		}
		return
	}
	seen := make(map[string]bool, len(n.Items))
	for _, item := range n.Items {
		item.Repeated = seen[item.Key]
		seen[item.Key] = true
	}
}
