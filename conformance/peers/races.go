package main

import (
	"fmt"
	"slices"
)

// A race is one workload, with the contenders that can express it.
type race struct {
	name      string
	enter     func(*field) error // builds the contenders and checks their answers
	targets   []target
	allocFree bool // routekit must not allocate
	bytes     bool // the samples are sizes, not times
}

// A target says that the peer must cost at least ratio times as much as routekit.
// With a ratio of 0 the comparison is only shown.
type target struct {
	peer  string
	ratio float64
}

// A field is the contenders of a race, and what to release after it.
type field struct {
	contenders []contender
	cleanups   []func()
}

func (f *field) add(name string, run func(n int)) {
	f.contenders = append(f.contenders, contender{name: name, run: run})
}

func (f *field) addSampler(name string, sample func() float64) {
	f.contenders = append(f.contenders, contender{name: name, sample: sample})
}

func (f *field) cleanup(release func()) { f.cleanups = append(f.cleanups, release) }

func (f *field) release() {
	for _, release := range slices.Backward(f.cleanups) {
		release()
	}
}

// run returns the samples by contender, and routekit's allocations an operation.
func (r race) run(m meter) (results map[string]samples, allocs float64, err error) {
	collectGarbage() // or the last race's garbage decides where this one's requests lie
	var f field
	defer f.release()
	if err := r.enter(&f); err != nil {
		return nil, 0, err
	}
	results = m.measure(f.contenders...)
	for _, t := range r.targets {
		if results[t.peer] == nil {
			return nil, 0, fmt.Errorf("%s did not take part", t.peer)
		}
	}
	if r.allocFree {
		allocs = allocations(f.contenders[0].run, 4096) // routekit comes first
	}
	return results, allocs, nil
}

// The names of the contenders.
const (
	routekit   = "routekit"
	httpRouter = "httprouter"
	pathsOnly  = "httprouter, no hosts"
	serveMux   = "ServeMux"
	chiMux     = "chi"
	skipper    = "Skipper"
	bartTable  = "bart"
	bartFast   = "bart.Fast"
	goMap      = "Go map"
	yamlV3     = "yaml.v3"
	bareProxy  = "ReverseProxy"
	atTenRules = "itself at 10 rules"
	atATenth   = "itself at a tenth"
	heapLimit  = "the limit"
)

// A size scales the workloads, so that a test can run them all in a moment.
type size struct{ routes, requests int }

var fullSize = size{routes: 10_000, requests: 4096}

func races(z size) []race {
	routes, rules := z.routes, z.routes/10
	matching := func(name string, w func() workload, targets ...target) race {
		return race{name: name, targets: targets, allocFree: true, enter: func(f *field) error {
			return f.enterRouters(w(), z.requests, targets)
		}}
	}
	sources := func(name string, draw sourceDraw) race {
		return race{name: name, targets: []target{{bartTable, 1.0 / 2}, {bartFast, 0}}, allocFree: true, enter: func(f *field) error {
			return z.enterSources(f, draw)
		}}
	}
	hosts := func() workload { return hostsWorkload(routes, false) }
	cold := []target{{httpRouter, 0}}
	return []race{
		matching("paths", pathsWorkload, target{httpRouter, 1}, target{pathsOnly, 0}, target{serveMux, 3}, target{chiMux, 0}, target{skipper, 0}),
		matching("hosts", hosts, target{httpRouter, 2}, target{serveMux, 0}, target{chiMux, 0}, target{skipper, 15}),
		{name: "hosts, cold", targets: cold, allocFree: true, enter: func(f *field) error { return f.enterRouters(hosts(), 20*routes, cold) }},
		matching("hosts, same paths", func() workload { return hostsWorkload(routes, true) }, target{httpRouter, 3}, target{serveMux, 0}, target{chiMux, 0}, target{skipper, 0}),
		matching("headers", func() workload { return headersWorkload(rules) }, target{skipper, 250}, target{atTenRules, 1 / 1.5}),
		matching("regexes", func() workload { return regexpWorkload(rules, true) }, target{chiMux, 1}, target{skipper, 30}),
		matching("regexes, no prefix", func() workload { return regexpWorkload(rules, false) }, target{chiMux, 1}, target{skipper, 50}),
		matching("cookies, one name", func() workload { return cookiesWorkload(false) }, target{skipper, 50}),
		matching("cookies, 100 names", func() workload { return cookiesWorkload(true) }, target{skipper, 50}),
		matching("query, one name", func() workload { return queryWorkload(false) }, target{skipper, 500}),
		matching("query, 100 names", func() workload { return queryWorkload(true) }, target{skipper, 500}),
		sources("sources, scattered", scattered),
		sources("sources, adjacent", adjacent),
		sources("sources, IPv6", scatteredIPv6),
		{name: "SNI names", enter: z.enterServerNames, allocFree: true, targets: []target{{goMap, 1.0 / 3}}},
		{name: "Decide", enter: z.enterDecide, allocFree: true},
		{name: "proxy a request", enter: z.enterProxies, targets: []target{{bareProxy, 1 / 1.1}}},
		{name: "compile", enter: z.enterCompile, targets: []target{{skipper, 2}}},
		{name: "heap a rule", enter: z.enterHeap, bytes: true, targets: []target{{heapLimit, 1}, {skipper, 0}}},
		{name: "change one route", enter: z.enterChange, targets: []target{{skipper, 2000}, {atATenth, 1.0 / 2}}},
		{name: "load YAML", enter: z.enterLoad, targets: []target{{yamlV3, 1}}},
	}
}
