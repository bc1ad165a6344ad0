package analyze

// When a Gateway is missing and assumed, nobody knows its listeners. Two routes that
// name different sections of it may never meet, although the table puts them on the
// same listeners. This file finds such routes, so that no warning rests on a guess.

import (
	"cmp"

	"github.com/routekit/routekit/route"
)

// A section is the part of a Gateway that a parentRef names. The zero section
// is all of it.
type section struct {
	name string
	port int
}

func (a section) compare(b section) int {
	return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.port, b.port))
}

// assumedSections returns the sections of an assumed Gateway that r names and
// that are not known to be there. The table puts such a route wherever it may
// be, so what it meets there proves nothing.
func (s *gatewayIndex) assumedSections(r *route.Route) []section {
	if !s.Assumed {
		return nil
	}
	var sections []section
	for _, p := range r.Parents() {
		if p.Gateway != s.Key {
			continue
		}
		ref := section{p.Ref.SectionName, p.Ref.Port}
		if ref == (section{}) {
			return nil
		}
		if !s.hasSection(ref) {
			sections = append(sections, ref)
		}
	}
	return sections
}

func (s *gatewayIndex) hasSection(ref section) bool {
	for l := range s.rankings {
		if l != nil && (ref.port == l.Port || ref.port == 0 && ref.name == l.Name) {
			return true
		}
	}
	return false
}
