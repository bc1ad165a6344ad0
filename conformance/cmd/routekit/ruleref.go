package main

import (
	"fmt"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// A ruleRef names a rule and says where it is written.
type ruleRef struct {
	Route string `json:"route"`
	Rule  int    `json:"rule"`
	Name  string `json:"name,omitempty"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
}

func refTo(r *route.Rule) ruleRef {
	source := &r.Route.Object.Meta().Source
	return ruleRef{r.Route.String(), r.Index, r.Name, source.RuleFile(r.Index), source.RuleLine(r.Index)}
}

func (r ruleRef) title() string {
	if r.Name != "" {
		return fmt.Sprintf("%s rule %d %q", r.Route, r.Rule, r.Name)
	}
	return fmt.Sprintf("%s rule %d", r.Route, r.Rule)
}

func (r ruleRef) place() string { return api.Problem{File: r.File, Line: r.Line}.String() }

func (r ruleRef) String() string {
	if r.File == "" {
		return r.title()
	}
	return r.title() + " (" + r.place() + ")"
}
