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
	query := m.edit(x.Request.Query)
	for _, p := range m.Add {
		if len(query) > 0 {
			query = append(query, '&')
		}
		query = append(query, p.encode()...)
	}
	x.Request.Query = string(query)
	return nil
}

// edit carries out Set and Remove. Only names are decoded, so that a broken
// value cannot smuggle a parameter past the filter.
func (m *QueryModifier) edit(query string) []byte {
	kept := make([]byte, 0, len(query)+1)
	done := make([]bool, len(m.Set))
	for pair := range strings.SplitSeq(query, "&") {
		escaped, _, _ := strings.Cut(pair, "=")
		name, err := url.QueryUnescape(escaped)
		i := slices.IndexFunc(m.Set, func(p Pair) bool { return p.Name == name })
		switch {
		case err != nil, i < 0 && !slices.Contains(m.Remove, name):
		case i >= 0 && !done[i]:
			pair, done[i] = m.Set[i].encode(), true
		default:
			continue
		}
		kept = append(append(kept, pair...), '&')
	}
	return kept[:max(len(kept)-1, 0)]
}

func (p Pair) encode() string { return url.QueryEscape(p.Name) + "=" + url.QueryEscape(p.Value) }
