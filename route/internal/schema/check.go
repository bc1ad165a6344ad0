package schema

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/routekit/routekit/route/internal/document"
)

// A scope is the chain of objects around a value, innermost first.
type scope struct {
	object *Schema
	outer  *scope
}

func (s *Schema) check(r *Report, n *document.Node, around *scope) {
	if s.kind == document.Null || !r.Sound(n) {
		return
	}
	if n.Kind != s.kind {
		if s.kind == document.String && n.Kind == document.Number {
			s.checkValue(r, n, around) // do not ask for quotes where they would not help
		}
		r.Mismatch(n, s.kind)
		return
	}
	s.checkValue(r, n, around)
}

func (s *Schema) checkValue(r *Report, n *document.Node, around *scope) {
	switch {
	case s.enum != nil:
		s.checkEnum(r, n)
	case s.kind == document.String:
		s.checkSize(r, n, utf8.RuneCountInString(n.Text), "characters")
	case s.kind == document.Number:
		s.checkNumber(r, n)
	case s.item != nil:
		if !s.checkItems(r, n, around) {
			return // rules may take quadratic time
		}
	case s.kind == document.Map:
		s.checkFields(r, n, &scope{s, around})
	}
	for _, rule := range s.rules {
		rule(r, n)
	}
}

func (s *Schema) checkSize(r *Report, n *document.Node, size int, unit string) {
	if size < s.min {
		r.Errorf(n, "must not be empty") // no schema has a greater minimum than 1
	} else if size > s.max {
		r.Errorf(n, "has %d %s, but the most allowed is %d", size, unit, s.max)
	}
}

func (s *Schema) checkNumber(r *Report, n *document.Node) {
	value, ok := n.Int()
	switch {
	case !ok && strings.ContainsAny(n.Text, ".eE"):
		r.Mismatch(n, document.Number)
	case ok && value < int64(s.min) && s.max == Unlimited:
		r.Errorf(n, "must be at least %d, not %d", s.min, value)
	case !ok || value < int64(s.min) || value > int64(s.max):
		r.Errorf(n, "must be from %d to %d, not %.30s", s.min, s.max, n.Text)
	}
}

func (s *Schema) checkEnum(r *Report, n *document.Node) {
	if i := slices.IndexFunc(s.enum, func(c choice) bool { return c.text == n.Text }); i >= 0 {
		c := s.enum[i]
		n.Text = c.text // all objects share one copy
		if c.since > Standard || c.added > 0 {
			what := "the value " + c.text
			n.Rejected = !r.has(c.lifetime, n, n.Pos, what) || !r.Needs(c.since, n, n.Pos, what)
		}
		return
	}
	var allowed []string
	for _, c := range s.enum {
		if c.since <= r.Channel && c.covers(r.Release) {
			allowed = append(allowed, c.text)
		}
	}
	r.Errorf(n, "%s is not one of %s%s", document.Quote(n.Text), strings.Join(allowed, ", "), DidYouMean(n.Text, allowed))
}

// checkItems reports whether there are not too many of them.
func (s *Schema) checkItems(r *Report, n *document.Node, around *scope) bool {
	if n.Kind == document.Map { // Kubernetes drops a null entry, but not a null item
		n.Items = slices.DeleteFunc(n.Items, func(item *document.Node) bool {
			return item.Kind == document.Null && !item.Repeated
		})
	}
	s.checkSize(r, n, len(n.Items), "items")
	for _, item := range n.Items[:min(len(n.Items), max(s.max, maxProblems))] { // defaults take memory
		s.item.check(r, item, around)
	}
	return len(n.Items) <= s.max
}

func (s *Schema) checkFields(r *Report, n *document.Node, in *scope) {
	var meant []string // fields that a misspelt or renamed key stands for
	for _, item := range n.Items {
		switch field := s.fields[item.Key].in(r.Release); {
		case r.full():
			return
		case item.Repeated:
			r.Sound(item)
		case field == nil:
			hint, name := in.explain(item.Key, r.Release)
			r.KeyErrorf(item, "unknown field%s", hint)
			if name != "" && !slices.Contains(meant, name) {
				meant = append(meant, name)
			}
		case !r.has(field.lifetime, item, item.KeyPos, "this field"):
			if other := s.fields[field.elsewhere]; other != nil && other.required {
				meant = append(meant, field.elsewhere)
			}
		case !r.Needs(field.since, item, item.KeyPos, "this field"):
		case item.Kind != document.Null:
			field.check(r, item, in)
		case item.Text == "" && field.fallback != nil && field.fallback.Text != "": // blank, unlike a deliberate null
			r.Warnf(item, "has no value, so it gets the default, %s", field.fallback.Text)
		}
	}
	s.addDefaults(n, r.Release)
	for _, name := range meant {
		if !n.Has(name) { // one error for one slip: rules must not miss the field
			n.Add(name, &document.Node{Kind: document.Faulty}).Rejected = true
		}
	}
	for _, name := range s.special {
		if field := s.fields[name].in(r.Release); field.required && field.covers(r.Release) && !n.Has(name) {
			r.Missing(n, name, "this field is required")
		}
	}
}

// explain guesses why an object has an unknown key. It also returns the field
// that was meant, if the key is a misspelling.
func (in *scope) explain(key string, release Release) (hint, meant string) {
	s, names := in.object, in.object.namesIn(release)
	if cause := document.Placeholder(key); cause != "" {
		return "; " + cause, ""
	}
	if name, _, ok := strings.Cut(key, ":"); ok && s.fields[name] != nil {
		return "; is the space after the colon missing?", name
	}
	if name := nearest(key, names); name != "" {
		return fmt.Sprintf("; did you mean %q?", name), name
	}
	known := "; the fields here are " + strings.Join(names, ", ")
	if in.outer != nil && in.outer.object.fields[key] != nil {
		return known + "; this one belongs one level up, so check its indentation", ""
	}
	var homes []string
	for _, name := range names {
		if f := s.fields[name]; f.fields[key] != nil || f.item != nil && f.item.fields[key] != nil {
			homes = append(homes, name)
		}
	}
	if homes != nil {
		return known + "; this one belongs under " + strings.Join(homes, " or "), ""
	}
	return known, ""
}
