package main

// This file shows effective policies and where they come from, for explain and tree.

import (
	"reflect"
	"slices"

	"github.com/routekit/routekit/route"
)

type (
	policyNode struct {
		Kind    string         `json:"kind"`
		Backend string         `json:"backend,omitempty"` // if it holds only for that one
		Summary string         `json:"summary"`
		Invalid string         `json:"invalid,omitempty"` // why the traffic fails
		Sources []policySource `json:"sources"`
		Beaten  []policySource `json:"beaten,omitempty"`
	}
	policySource struct {
		Policy    string `json:"policy"`
		Target    string `json:"target"`
		Section   string `json:"section,omitempty"`
		Overrides bool   `json:"overrides,omitempty"`
		text      string
	}
)

// policiesOf returns the effective policies of a rule on a listener, and then those in
// which each of its backends differs. The rule may be nil.
func policiesOf(l *route.Listener, rule *route.Rule) (nodes []policyNode) {
	if l == nil || rule == nil {
		return nil
	}
	common := l.Policies(rule, nil)
	for _, p := range common {
		nodes = append(nodes, newPolicyNode(p, ""))
	}
	for i := range rule.Backends {
		for _, p := range l.Policies(rule, &rule.Backends[i]) {
			if !slices.ContainsFunc(common, func(q route.EffectivePolicy) bool { return reflect.DeepEqual(p, q) }) {
				nodes = append(nodes, newPolicyNode(p, rule.Backends[i].Ref().String()))
			}
		}
	}
	return nodes
}

func newPolicyNode(p route.EffectivePolicy, backend string) policyNode {
	convert := func(sources []route.PolicySource) (all []policySource) {
		for _, s := range sources {
			all = append(all, policySource{s.Policy.String(), s.Target.String(), s.Section, s.Overrides, s.String()})
		}
		return all
	}
	node := policyNode{Kind: p.Kind.Kind, Backend: backend, Summary: p.Summary, Sources: convert(p.Sources), Beaten: convert(p.Beaten)}
	if p.Err != nil {
		node.Invalid = p.Err.Error()
	}
	return node
}

// lines returns a heading, and under it what the policy says and where it comes from.
func (p policyNode) lines() []string {
	lines := []string{p.Kind, "  " + p.Summary}
	if p.Backend != "" {
		lines[0] += " for " + p.Backend
	}
	if p.Invalid != "" {
		lines = append(lines, "  invalid: "+p.Invalid)
	}
	for _, s := range p.Sources {
		lines = append(lines, "  from "+s.text)
	}
	for _, s := range p.Beaten {
		lines = append(lines, "  in place of "+s.text)
	}
	return lines
}
