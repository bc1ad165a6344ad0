package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/routekit/routekit/match/internal/cost"
)

// A key says that a value of the request is, or contains, one of some strings.
// A pattern's keys spell its place in an index.
type key struct {
	part     part
	contains bool
	test     int32 // the position of the test that asks for it
	name     string
	anyOf    []string
}

// maxCopies bounds the places that an entry's later keys multiply it into. It is
// room for two full Lists.
const maxCopies = 16 * 16

// scanPrice returns what k adds to the cost of looking for literals in a value. The
// look starts at each byte, so it reads a byte again for each time that the first
// letter of a literal comes back in it. The literals are in order.
func (k *key) scanPrice() cost.Steps {
	var rereads, longest, nested int
	for i, text := range k.anyOf {
		if text == "" {
			continue
		}
		text = strings.ToLower(text)
		rereads, longest = rereads+strings.Count(text, text[:1]), max(longest, len(text))
		if i > 0 && strings.HasPrefix(text, strings.ToLower(k.anyOf[i-1])) {
			nested++
		}
	}
	// A scan serves at least maxFlat entries, so each pays a part of the first reading.
	return cost.Steps(1+max(4*min(rereads, longest)-16, 0)+16*min(nested, longest)) * cost.ValueSize
}

// addKeys adds the keys of the test that comes next in c. A regular expression has
// one for each set of literals that it requires.
func (c *conditions) addKeys(t *test, literals [][]string) {
	k := key{part: t.part, test: int32(len(c.tests)), name: t.Name}
	add := func(anyOf ...string) {
		k.anyOf = anyOf
		c.keys = append(c.keys, k)
	}
	switch t.Type {
	case Exact:
		add(t.Value)
	case List:
		add(t.Values...)
	default:
		k.contains = true
		for _, set := range literals {
			add(set...)
		}
		if len(literals) == 0 && t.Name != "" {
			add("") // the value must at least be there
		}
	}
}

// arrangeKeys puts the keys in an order that does not depend on how the conditions
// were written, and tells each test how many of them prove it.
func (c *conditions) arrangeKeys(b *Budget) {
	slices.SortStableFunc(c.keys, func(a, b key) int {
		return cmp.Or(trueFirst(!a.contains, !b.contains), cmp.Compare(a.part, b.part), cmp.Compare(a.name, b.name))
	})
	c.keys = b.affordableKeys(c.keys)
	for i, k := range c.keys {
		if !k.contains {
			c.tests[k.test].depth = int32(i + 1)
		}
	}
}

// provenBy reports whether a request that has come through depth keys meets c.
func (c *conditions) provenBy(depth int) bool {
	return c.method == "" && c.scheme == "" && c.extension == nil &&
		!slices.ContainsFunc(c.tests, func(t test) bool { return !t.provenBy(depth) })
}
