package match

import (
	"slices"
	"strings"

	"github.com/routekit/routekit/match/internal/cost"
)

// A Budget bounds what the matches of one route cost together, so that the author
// of one route cannot stall the requests of another. Compile all of them with the
// same Budget in [Options], before any is used. A match that would pass a limit
// gets an error that names its cost and the limit.
//
// Costs are counted in steps of about a nanosecond. A route has 25 million to compile
// its regular expressions and CEL conditions, and 1 million to run them on a request
// whose values have 1 KiB each. One regular expression may have 4,096 parts once its
// repeats are written out.
//
// Longer values earn up to 16 times as many steps. A match that runs out of them
// does not hold.
//
// The zero value has these limits. A Budget is not safe for concurrent use.
type Budget struct {
	// Times multiplies the limits. Less than 1 means 1.
	Times int
	// Hostnames are those that each match will be added under.
	Hostnames []string

	account     cost.Account
	beforeRule  cost.Steps // what was promised when the rule started
	beforeMatch cost.Steps
	hasRules    bool
	guards      bool

	overlap int        // of Hostnames, once it is known
	indexed int        // changes to the nodes of an index
	scanned cost.Steps // to look for literals in a request
}

// StartRule says that the matches which follow stand or fall together: if one is
// refused, what the others would have cost a request is given back.
//
// If the rule guards something, as with authentication, then a request for which one
// of its matches runs out of steps must not get to a rule of lower precedence. It
// matches nothing.
func (b *Budget) StartRule(guards bool) {
	b.beforeRule, b.hasRules, b.guards = b.account.Promised(), true, guards
}

// startMatch returns the budget for the next match.
func (o Options) startMatch() *Budget {
	b := o.Budget
	if b == nil {
		b = new(Budget)
	}
	b.account.Times, b.beforeMatch = b.Times, b.account.Promised()
	if !b.hasRules {
		b.beforeRule = b.beforeMatch
	}
	return b
}

// refuse gives back what the rule's matches would have cost a request.
func (b *Budget) refuse(err error) (Pattern, error) {
	b.account.Refund(b.beforeRule)
	return Pattern{}, err
}

// hostsPerRequest returns under how many of the hostnames one request can come to a
// match: "a.example.com" is tried under itself, "*.example.com" and "*.com".
func (b *Budget) hostsPerRequest() int {
	if b.overlap > 0 {
		return b.overlap
	}
	var wildcards []hostname
	for _, text := range b.Hostnames {
		if strings.HasPrefix(text, "*") {
			wildcards = append(wildcards, parseHostname(text))
		}
	}
	b.overlap = 1
	for _, text := range b.Hostnames {
		host, n := parseHostname(text), 1
		for _, w := range wildcards {
			if w != host && strings.HasSuffix(host.text, w.text) {
				n++
			}
		}
		b.overlap = max(b.overlap, n)
	}
	return b.overlap
}

// An index is only a short cut, so a route that has used up these allowances is not
// refused. Its later matches go without some of their keys.
const (
	maxIndexed            = 15_000
	maxScanned cost.Steps = 300_000
	freeNodes             = 2 // for each match, as its path costs as much
)

// affordableKeys returns those of a match's keys that the route can pay for.
func (b *Budget) affordableKeys(keys []key) []key {
	hosts := max(len(b.Hostnames), 1)
	copies, nodes := 1, 0 // in one hostname's index
	ways := 1             // that one request can take at once
	return slices.DeleteFunc(keys, func(k key) bool {
		if copies > 1 && len(k.anyOf) > 1 && copies*len(k.anyOf) > maxCopies {
			return true
		}
		added, indexed, scanned := copies*len(k.anyOf), b.indexed, b.scanned
		if nodes+added > freeNodes {
			if indexed += hosts * added; cost.Steps(indexed) > b.account.Scale(maxIndexed) {
				return true
			}
		}
		if k.contains {
			if scanned += cost.Steps(b.hostsPerRequest()*ways) * k.scanPrice(); scanned > b.account.Scale(maxScanned) {
				return true
			}
			ways *= len(k.anyOf)
		}
		copies, nodes, b.indexed, b.scanned = added, nodes+added, indexed, scanned
		return false
	})
}
