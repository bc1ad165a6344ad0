package filter

import (
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/routekit/routekit/match"
)

// An Op is what an [Edit] does to a header.
type Op string

// The operations.
const (
	Set    Op = "set"    // replace all lines with one
	Add    Op = "add"    // append a line
	Remove Op = "remove" // drop all lines
)

// An Edit is one change to a header.
type Edit struct {
	Op    Op
	Name  string
	Value string // unused by Remove
}

func (e Edit) validate() error {
	switch {
	case e.Op != Set && e.Op != Add && e.Op != Remove:
		return fmt.Errorf("unknown operation %q on header %q", e.Op, e.Name)
	case !httpguts.ValidHeaderFieldName(e.Name):
		return fmt.Errorf("%q is not a valid header name", e.Name)
	case !httpguts.ValidHeaderFieldValue(e.Value):
		// The value may be a secret.
		return fmt.Errorf("the value of header %s holds a control character", e.Name)
	}
	return nil
}

// Edits are changes to make in order. They are plain data, so that a proxy can
// apply them to whatever holds its headers. Those that come from an [Exchange]
// are legal in HTTP, and have names in the form of [http.CanonicalHeaderKey].
type Edits []Edit

// Apply makes the edits to h.
func (edits Edits) Apply(h http.Header) {
	for _, e := range edits {
		switch name := http.CanonicalHeaderKey(e.Name); e.Op {
		case Set:
			h[name] = []string{e.Value}
		case Add:
			// Clipped, because h may share its lines with another header.
			h[name] = append(slices.Clip(h[name]), e.Value)
		case Remove:
			delete(h, name)
		}
	}
}

// with returns a new list of edits followed by more, checked and made canonical.
func (edits Edits) with(more []Edit) (Edits, error) {
	all := slices.Concat(edits, more)
	for i := len(edits); i < len(all); i++ {
		e := &all[i]
		if err := e.validate(); err != nil {
			return nil, err
		}
		e.Name = http.CanonicalHeaderKey(e.Name)
		e.Value = strings.Trim(e.Value, " \t") // HTTP/2 forbids it, HTTP/1 ignores it
	}
	return all, nil
}

// lastClear returns the index of the last edit that drops the lines of name, or -1.
func (edits Edits) lastClear(name string) int {
	for i, e := range slices.Backward(edits) {
		if e.Op != Add && strings.EqualFold(e.Name, name) {
			return i
		}
	}
	return -1
}

// An editedHeader shows a header as if edits had been made, without copying it.
type editedHeader struct {
	base  match.Header // may be nil
	edits Edits
}

func (h *editedHeader) Line(name string, i int) (string, bool) {
	cleared := h.edits.lastClear(name)
	inherits := cleared < 0 && h.base != nil
	if inherits {
		if value, ok := h.base.Line(name, i); ok {
			return value, true
		}
	}
	var added []string
	for _, e := range h.edits[max(cleared, 0):] {
		if e.Op != Remove && e.Name == name {
			added = append(added, e.Value)
		}
	}
	if inherits && added != nil {
		i -= len(lines(h.base, name))
	}
	if i < len(added) {
		return added[i], true
	}
	return "", false
}

func (h *editedHeader) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for name, value := range allLines(h.base) {
			if h.edits.lastClear(name) < 0 && !yield(name, value) {
				return
			}
		}
		for i, e := range h.edits {
			if e.Op != Remove && i >= h.edits.lastClear(e.Name) && !yield(e.Name, e.Value) {
				return
			}
		}
	}
}

// lines returns the values of a canonical name in h, which may be nil.
func lines(h match.Header, name string) []string {
	var values []string
	for h != nil {
		value, ok := h.Line(name, len(values))
		if !ok {
			break
		}
		values = append(values, value)
	}
	return values
}

// allLines yields the lines of h, which may be nil.
func allLines(h match.Header) iter.Seq2[string, string] {
	if h == nil {
		h = match.HTTPHeader(nil)
	}
	return h.All()
}
