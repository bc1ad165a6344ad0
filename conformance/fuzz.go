package conformance

import (
	"context"
	"crypto/sha256"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/routekit/routekit/conformance/internal/generate"
	"github.com/routekit/routekit/conformance/internal/reference"
)

const fuzzSeeds = 200

// Fuzz compares d with a brute-force reference router, on made-up routes that
// overlap and on traffic aimed at their edges. A difference is shrunk, and
// printed as a test file that d fails.
//
//	func FuzzRouter(f *testing.F) { conformance.Fuzz(f, driver) }
//
// Plain go test tries 200 Gateways, always the same; with -fuzz it goes on to
// new ones. An input that d does not support is skipped.
//
// Fuzz checks matching and precedence: which backend gets the traffic, or else
// the status or the refusal, and the forwarded URI if d reports one. Options
// narrow the routes and the traffic as they narrow the suite, except that what
// the specification requires is part of every level.
func Fuzz(f *testing.F, d Driver, options ...Option) {
	f.Helper()
	scope, err := fuzzScope(options)
	if err != nil {
		f.Fatal(err)
	}
	for i := range fuzzSeeds {
		f.Add([]byte{byte(i)})
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		if isSeed := len(input) == 1; isSeed && f.Failed() {
			t.Skip("an earlier seed failed") // one test file is enough
		}
		trial := trial{t.Context(), d, scope}
		found, unsupported := trial.run(newCase(input, scope))
		switch {
		case found != nil:
			t.Error(trial.shrink(found).report())
		case unsupported != "":
			t.Skipf("unsupported: %q", unsupported)
		}
	})
}

// newCase hashes the input, so that every input gives a full and valid case.
func newCase(input []byte, scope generate.Scope) *generate.Case {
	return generate.New(rand.New(rand.NewChaCha8(sha256.Sum256(input))), scope)
}

// fuzzScope translates options, whose features are those of the suite.
func fuzzScope(options []Option) (generate.Scope, error) {
	if err := checkOptions(options); err != nil {
		return generate.Scope{}, err
	}
	selected := func(level Level, features ...string) bool {
		return slices.ContainsFunc(features, func(feature string) bool {
			return !slices.ContainsFunc(options, func(o Option) bool {
				if level == Spec {
					o.levels = nil
				}
				return (&Test{Level: level, Feature: feature}).excludedBy(o)
			})
		})
	}
	s := generate.Scope{
		GRPC: selected(Spec, "grpc"),
		TLS:  selected(Spec, "tls"),
		TCP:  selected(Spec, "tcp"),
		UDP:  selected(Spec, "udp"),

		HTTPS:       selected(Spec, "certificate"),
		Isolation:   selected(Spec, "listener-isolation"),
		Misdirected: selected(Spec, "misdirected"),
		Headers:     selected(Spec, "header"),
		Query:       selected(Spec, "query"),
		Methods:     selected(Spec, "method"),

		Choices:   selected(Choice, "precedence"),
		Regexps:   selected(Choice, "regex"),
		Spellings: selected(Choice, "request-form"),
		Guards:    selected(Choice, "request-form") && selected(Choice, "external-auth"),

		Cookies:   selected(Proposal, "cookie"),
		Lists:     selected(Proposal, "list"),
		Schemes:   selected(Proposal, "scheme"),
		CEL:       selected(Proposal, "cel"),
		Addresses: selected(Proposal, "address"),
	}
	s.HTTP = selected(Spec, "path", "hostname") || s.Query || s.Methods || s.Cookies || s.Lists || s.Schemes || s.CEL
	if s.Kinds() == nil {
		return s, errors.New("nothing to fuzz: select one of the features path, grpc, tls, tcp and udp")
	}
	return s, nil
}

// checkOptions reads the suite only if it needs the names of its features.
func checkOptions(options []Option) error {
	for _, o := range options {
		if len(o.features) > 0 {
			files, err := Suite()
			if err == nil {
				_, err = Select(files, options...)
			}
			return err
		}
		if err := o.check(nil); err != nil {
			return err
		}
	}
	return nil
}

// A trial compares one driver with the reference router.
type trial struct {
	ctx    context.Context
	driver Driver
	scope  generate.Scope
}

// run returns the first difference in c. If the driver could answer none of
// c's traffic, unsupported says why.
func (t trial) run(c *generate.Case) (found *difference, unsupported string) {
	load := newLoad(&c.Gateway, encodeFlow)
	loaded := load.result(t.driver.Ask(t.ctx, Query{Load: load}))
	if loaded.Skip != "" {
		return nil, loaded.Skip
	}
	answered := false
	for _, traffic := range c.Traffic {
		answer := c.Gateway.Route(traffic)
		if !t.scope.Settles(answer) {
			continue
		}
		d := &difference{gateway: c.Gateway, traffic: traffic, want: wanted(traffic, answer), err: loaded.Err}
		if d.err != nil {
			return d, ""
		}
		reply := t.driver.Ask(t.ctx, newQuery(traffic))
		if reply.Error == "" && reply.Unsupported != "" {
			unsupported = reply.Unsupported
			continue
		}
		if answered = true; d.differs(reply) {
			return d, ""
		}
	}
	if answered {
		return nil, ""
	}
	return nil, unsupported
}

// shrink returns the smallest case it finds in which the driver fails in the
// same way: in loading, with an error, or by a wrong answer.
func (t trial) shrink(d *difference) *difference {
	c := generate.Case{Gateway: d.gateway, Traffic: []reference.Traffic{d.traffic}}
	generate.Shrink(&c.Gateway, &c.Traffic[0], func() bool {
		smaller, _ := t.run(&c)
		if smaller == nil || (smaller.err == nil) != (d.err == nil) || errors.Is(smaller.err, ErrLoad) != errors.Is(d.err, ErrLoad) {
			return false
		}
		d = smaller
		return true
	})
	return d
}
