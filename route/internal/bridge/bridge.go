// Package bridge lets package dataplane read what a table holds, without package
// route exporting it to everyone.
//
// Route's own types cannot be named here, since route imports this package. So route
// stores an [Access] for its types in [Route], and dataplane takes it out again.
package bridge

import (
	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/listener"
	"github.com/routekit/routekit/route/internal/policy"
	"github.com/routekit/routekit/route/internal/resolve"
)

// Route is an Access for route's Gateway, Listener, Rule and Backend.
var Route any

// An Access reads the unexported parts of a gateway G, a listener L, a rule R and a
// backend B.
type Access[G, L, R, B any] struct {
	Gateway func(*G) Gateway
	// Listeners returns the listeners that traffic can reach.
	Listeners func(*G) []Listener[L, R, B]
	// Rule has the policies that a listener adds, and so does Target for a backend.
	Rule    func(*L, *R) Rule[B]
	Target  func(*L, *R, *B) (_ Chain[B], broken error)
	Backend func(*B) *resolve.BackendSettings
}

// A Gateway holds what all of a Gateway's listeners have in common.
type Gateway struct {
	*listener.Parent // nil for a zero Gateway

	KeepSlashes, AmbiguousPaths bool
}

// A Listener is an exported listener with what it is built from.
type Listener[L, R, B any] struct {
	Exported    *L
	Compiled    *listener.Listener
	ForcesHTTPS bool        // the default for its routes
	Policies    *policy.Set // on it and above it
	Requests    *match.Tree[*R]
	Conns       *match.ConnTree[*R]
	Chain       Chain[B]
}

// A Rule holds a rule's settings and filters.
type Rule[B any] struct {
	*resolve.RuleSettings
	Chain                     Chain[B]
	AnswersPreflights, Guards bool
	Broken                    error
}

// A Chain is the filters of a listener, a rule or a backend.
type Chain[B any] struct {
	Filters     []filter.Filter
	Extensions  map[int]api.Key // the objects behind the caller's filters, by index
	Mirrors     []Mirror[B]
	AuthServers []*B
}

// A Mirror is a filter with its backend.
type Mirror[B any] struct {
	*filter.Mirror
	Backend *B
}
