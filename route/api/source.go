package api

import "cmp"

// A Source says where in a manifest an object and its parts begin. Lines and
// columns count from 1. The methods fall back to the line of the enclosing part
// for one that the manifest does not spell out, such as a default rule.
type Source struct {
	File       string
	Line       int
	Column     int
	ParentRefs []int
	Listeners  []int
	Rules      []int
	Matches    [][]int // by rule

	// RuleFiles has the file of each rule that is not written in File, as when a
	// patch adds it. The loader leaves it nil.
	RuleFiles map[int]string
}

// RuleFile returns the file that RuleLine and MatchLine count in for spec.rules[i].
func (s *Source) RuleFile(i int) string { return cmp.Or(s.RuleFiles[i], s.File) }

// ParentRefLine returns the line of spec.parentRefs[i].
func (s *Source) ParentRefLine(i int) int { return lineOr(s.ParentRefs, i, s.Line) }

// ListenerLine returns the line of spec.listeners[i].
func (s *Source) ListenerLine(i int) int { return lineOr(s.Listeners, i, s.Line) }

// RuleLine returns the line of spec.rules[i].
func (s *Source) RuleLine(i int) int { return lineOr(s.Rules, i, s.Line) }

// MatchLine returns the line of spec.rules[rule].matches[i].
func (s *Source) MatchLine(rule, i int) int {
	if rule < 0 || rule >= len(s.Matches) {
		return s.RuleLine(rule)
	}
	return lineOr(s.Matches[rule], i, s.RuleLine(rule))
}

func lineOr(lines []int, i, fallback int) int {
	if i < 0 || i >= len(lines) {
		return fallback
	}
	return lines[i]
}
