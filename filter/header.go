package filter

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A Pair is the name and value of a header or query parameter.
type Pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A HeaderModifier edits the headers of a request or response. Names ignore
// letter case. A name may be in only one of the lists, and within a list its
// first entry counts.
type HeaderModifier struct {
	Set    []Pair   `json:"set,omitempty"`
	Add    []Pair   `json:"add,omitempty"`
	Remove []string `json:"remove,omitempty"`
}

// Request returns the filter that applies m to the request.
// See [Exchange.EditRequest] for the Host header.
func (m *HeaderModifier) Request() Filter { return (*requestHeaders)(m) }

// Response returns the filter that applies m to the response.
func (m *HeaderModifier) Response() Filter { return (*responseHeaders)(m) }

// Validate reports why m cannot be carried out, if it cannot.
func (m *HeaderModifier) Validate() error {
	edits, err := m.edits()
	if err != nil {
		return err
	}
	for _, e := range edits {
		if err := e.validate(); err != nil {
			return fmt.Errorf("%s: %w", e.Op, err)
		}
		if e.Op == Set && strings.EqualFold(e.Name, "Host") {
			if err := checkHost(e.Value); err != nil {
				return fmt.Errorf("%s: %w", e.Op, err)
			}
		}
	}
	return nil
}

func (m *HeaderModifier) edits() (Edits, error) {
	all := listEdits(m.Set, m.Add, m.Remove)
	edits := all[:0]
	for _, e := range all {
		i := slices.IndexFunc(edits, func(prior Edit) bool { return strings.EqualFold(prior.Name, e.Name) })
		if i < 0 {
			edits = append(edits, e)
		} else if edits[i].Op != e.Op {
			return nil, fmt.Errorf("%s: header %q is also in %s, and may have only one action", e.Op, e.Name, edits[i].Op)
		}
	}
	return edits, nil
}

// listEdits joins the three lists of a header or query modifier.
func listEdits(set, add []Pair, remove []string) Edits {
	edits := make(Edits, 0, len(set)+len(add)+len(remove))
	for _, p := range set {
		edits = append(edits, Edit{Set, p.Name, p.Value})
	}
	for _, p := range add {
		edits = append(edits, Edit{Add, p.Name, p.Value})
	}
	for _, name := range remove {
		edits = append(edits, Edit{Op: Remove, Name: name})
	}
	return edits
}

type requestHeaders HeaderModifier

func (m *requestHeaders) Apply(_ context.Context, x *Exchange) error {
	edits, err := (*HeaderModifier)(m).edits()
	if err != nil {
		return err
	}
	return x.EditRequest(edits...)
}

type responseHeaders HeaderModifier

func (m *responseHeaders) Apply(_ context.Context, x *Exchange) error {
	edits, err := (*HeaderModifier)(m).edits()
	if err != nil {
		return err
	}
	return x.EditResponse(edits...)
}
