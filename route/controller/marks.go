package controller

// A watch delivers changes in the order of their resource versions. So one version
// for each watch says all that a replica has seen, however many objects there are.

import (
	"maps"

	"k8s.io/apimachinery/pkg/util/resourceversion"
)

// marks hold a resource version for each stream, by the stream's name.
type marks map[string]string

func before(a, b string) bool {
	order, err := resourceversion.CompareResourceVersion(a, b)
	if err != nil { // without an order, only the same version will do
		return a != b
	}
	return order < 0
}

// covers reports whether m is at least as far as need in every stream.
func (m marks) covers(need marks) bool {
	for name, version := range need {
		if before(m[name], version) {
			return false
		}
	}
	return true
}

func (m marks) raise(name, version string) {
	if before(m[name], version) {
		m[name] = version
	}
}

// with returns the further of two marks for each stream. It changes neither.
func (m marks) with(other marks) marks {
	if m.covers(other) {
		return m
	}
	merged := make(marks, len(m))
	maps.Copy(merged, m)
	for name, version := range other {
		merged.raise(name, version)
	}
	return merged
}

// progress says how far a replica has read the streams that affect routing.
// Another replica knows all that this one does if its reached covers this one's
// changed. It need not cover reached, which moves on while nothing changes.
type progress struct {
	changed marks // the latest change
	reached marks // the latest change, list or bookmark
}

func (p progress) noteChange(s stream, version string) {
	if affectsRouting(s.kind) {
		p.changed.raise(s.String(), version)
	}
	p.noteReached(s, version)
}

func (p progress) noteReached(s stream, version string) {
	if affectsRouting(s.kind) {
		p.reached.raise(s.String(), version)
	}
}
