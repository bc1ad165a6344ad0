package schema

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/routekit/routekit/route/internal/document"
)

// A Channel is a set of fields. Each channel has those of the ones before it.
type Channel int

// The channels.
const (
	Standard Channel = iota
	Experimental
	Proposed
)

func (c Channel) String() string {
	return [...]string{"standard", "experimental", "proposed"}[c]
}

// Unlimited stands for the upper bound of what has none.
const Unlimited = math.MaxInt

// A Schema says which values are valid. The zero Schema allows any value.
type Schema struct {
	kind     document.Kind
	min, max int // of a number, or of the size of anything else
	enum     []choice
	fields   map[string]*Schema
	names    []string // of the fields, sorted
	special  []string // of the fields that are required or have a default, in some release
	item     *Schema  // of a list, or of a mapping with free keys
	rules    []Rule

	// As a field.
	required bool
	fallback *document.Node
	since    Channel
	lifetime
	changed Release // from which next takes its place
	next    *Schema
}

// A choice is one value of an enumeration.
type choice struct {
	text  string
	since Channel
	lifetime
}

// A Rule checks a value of the right type, after its parts were checked and
// defaulted. Those parts may be invalid.
type Rule func(r *Report, n *document.Node)

// Fields are the fields of an object, by name.
type Fields map[string]Schema

// Any allows any value.
func Any() Schema { return Schema{} }

// Bool allows true and false.
func Bool() Schema { return Schema{kind: document.Bool} }

// Int allows the whole numbers from lo to hi.
func Int(lo, hi int) Schema { return Schema{kind: document.Number, min: lo, max: hi} }

// String allows strings of lo to hi characters.
func String(lo, hi int) Schema { return Schema{kind: document.String, min: lo, max: hi} }

// Enum allows the given strings.
func Enum(values ...string) Schema { return String(0, Unlimited).Or(Standard, values...) }

// List allows lists of lo to hi items.
func List(item Schema, lo, hi int) Schema {
	return Schema{kind: document.List, item: &item, min: lo, max: hi}
}

// Map allows mappings of up to hi entries with any keys.
func Map(value Schema, hi int) Schema { return Schema{kind: document.Map, item: &value, max: hi} }

// Object allows mappings with the given fields and no others.
func Object(fields Fields) Schema {
	return Schema{kind: document.Map, max: Unlimited}.With(fields)
}

// With adds fields to an object, or replaces them.
func (s Schema) With(fields Fields) Schema {
	all := make(map[string]*Schema, len(s.fields)+len(fields))
	maps.Copy(all, s.fields)
	for name, field := range fields {
		all[name] = &field
	}
	s.fields, s.names, s.special = all, slices.Sorted(maps.Keys(all)), nil
	for _, name := range s.names {
		for field := all[name]; field != nil; field = field.next {
			if field.required || field.fallback != nil {
				s.special = append(s.special, name)
				break
			}
		}
	}
	return s
}

// Or adds values to an enumeration, from the given channel on.
func (s Schema) Or(since Channel, values ...string) Schema {
	s.enum = slices.Clip(s.enum)
	for _, v := range values {
		s.enum = append(s.enum, choice{text: v, since: since})
	}
	return s
}

// Where adds rules.
func (s Schema) Where(rules ...Rule) Schema {
	s.rules = slices.Concat(s.rules, rules)
	return s
}

// Required makes a field mandatory.
func (s Schema) Required() Schema {
	s.required = true
	return s
}

// Since keeps a field out of the channels before the given one.
func (s Schema) Since(c Channel) Schema {
	s.since = c
	return s
}

// Default gives a field a default, written in YAML. The defaults of its own
// fields apply in turn, so "{}" often says it all.
func (s Schema) Default(yaml string) Schema {
	roots, err := document.Parse(document.Chunk{Text: yaml}, document.Limits{Bytes: Unlimited, Depth: Unlimited})
	if err != nil || len(roots) != 1 {
		panic("schema: bad default " + yaml)
	}
	s.fallback = roots[0]
	return s
}

// SetDefaults adds the defaults that n lacks, by the oldest release that has all
// its fields, and checks nothing.
func (s *Schema) SetDefaults(n *document.Node) { s.setDefaults(n, s.oldestFor(n)) }

func (s *Schema) setDefaults(n *document.Node, release Release) {
	if n.Kind != s.kind {
		return
	}
	for _, item := range n.Items {
		if part := cmp.Or(s.item, s.fields[item.Key].in(release)); part != nil {
			part.setDefaults(item, release)
		}
	}
	s.addDefaults(n, release)
}

func (s *Schema) addDefaults(n *document.Node, release Release) {
	for _, name := range s.special {
		if field := s.fields[name].in(release); field.fallback != nil && field.covers(release) && !n.Has(name) {
			field.setDefaults(n.Add(name, field.fallback), release)
		}
	}
}
