package filter

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// A QueryModifier edits the query of a request. Names are compared decoded, and
// each may appear once across the three lists. Other parameters keep their
// bytes and their order.
type QueryModifier struct {
	// Set replaces the first occurrence of a parameter and drops the others.
	// It does nothing if the parameter is absent.
	Set []Pair `json:"set,omitempty"`
	// Add appends a parameter.
	Add []Pair `json:"add,omitempty"`
	// Remove drops every occurrence of a parameter.
	Remove []string `json:"remove,omitempty"`
}

// Validate reports why m cannot be carried out, if it cannot.
func (m *QueryModifier) Validate() error {
	edits := listEdits(m.Set, m.Add, m.Remove)
	for i, e := range edits {
		if e.Name == "" {
			return fmt.Errorf("%s: a parameter has no name", e.Op)
		}
		if j := slices.IndexFunc(edits[:i], func(prior Edit) bool { return prior.Name == e.Name }); j >= 0 {
			return fmt.Errorf("%s: parameter %q is already in %s", e.Op, e.Name, edits[j].Op)
		}
	}
	return nil
}

// Apply implements [Filter].
func (m *QueryModifier) Apply(_ context.Context, x *Exchange) error {
	if err := m.Validate(); err != nil {
		return err
	}
	var pairs []string
	if x.Request.Query != "" {
		pairs = m.edit(strings.Split(x.Request.Query, "&"))
	}
	for _, p := range m.Add {
		pairs = append(pairs, p.encode())
	}
	x.Request.Query = strings.Join(pairs, "&")
	return nil
}

// edit carries out Set and Remove on pairs, in place. Only names are decoded,
// so that a broken value cannot smuggle a parameter past the filter.
func (m *QueryModifier) edit(pairs []string) []string {
	kept := pairs[:0]
	done := make([]bool, len(m.Set))
	for _, pair := range pairs {
		escaped, _, _ := strings.Cut(pair, "=")
		name, err := url.QueryUnescape(escaped)
		i := slices.IndexFunc(m.Set, func(p Pair) bool { return p.Name == name })
		switch {
		case err != nil, i < 0 && !slices.Contains(m.Remove, name):
			kept = append(kept, pair)
		case i >= 0 && !done[i]:
			done[i] = true
			kept = append(kept, m.Set[i].encode())
		}
	}
	return kept
}

func (p Pair) encode() string { return url.QueryEscape(p.Name) + "=" + url.QueryEscape(p.Value) }
