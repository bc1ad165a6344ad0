package main

// HAProxy tries the lines of a frontend one by one, so a line for each rule would make
// every request pay for all routes. Instead, each rule gets a rank, and rules that look
// at the same things share a shape: one key, such as the host and two segments of the
// path, and one map from keys to ranks. The lowest rank that any shape finds is the winner.

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/routekit/routekit/route/dataplane"
)

const (
	// These begin the lines that act on a request, and on a connection.
	onRequest    = "http-request"
	onConnection = "tcp-request content"

	noRule = math.MaxInt32 // the rank of what nothing matches
	draws  = 1 << 31       // how many values a draw among targets can have

	// maxKeyValue keeps a key within HAProxy's buffer. A longer value is matched by a pattern.
	maxKeyValue = 128
)

// A shape is what some rules have in common.
type shape struct {
	key        string // a format
	conditions string // the names of ACLs, for what no key can express
}

// A matcher writes the part of a frontend that leads from txn.host to a backend.
type matcher struct {
	*translator
	*section
	verb string

	shapes map[shape]string  // the map of each
	acls   map[string]string // the name of each
	fields map[field]string  // the variable of each
	reads  []string          // the actions that set those
	keys   map[[2]string]bool

	// These are maps.
	firstCostly string   // from a host to the first of its ranks whose shape is not simple
	preflights  string   // the ranks that answer preflights
	bounds      []string // for each index of a target, from a rank to the end of its draws
	backends    string   // from a rank and an index or a session's token to a backend

	sessions map[string]bool // the lines that follow sessions
}

func (t *translator) match(s *section, verb string, hosts *hostTable, listeners []*dataplane.Listener) {
	m := &matcher{
		translator: t, section: s, verb: verb,
		shapes: map[shape]string{}, acls: map[string]string{}, fields: map[field]string{},
		keys: map[[2]string]bool{}, sessions: map[string]bool{},
		firstCostly: t.file("map", ""), preflights: t.file("map", ""), backends: t.file("map", ""),
	}
	rank := 0
	for _, l := range listeners {
		for _, h := range l.Hosts {
			for rule := range l.Rules(h) {
				rank++
				m.addMatch(strconv.Itoa(hosts.numbers[h]), strconv.Itoa(rank), l, rule)
				m.addTargets(strconv.Itoa(rank), l, rule)
			}
		}
	}
	m.findRule()
	m.findBackend()
}

// simple reports whether a shape looks only at the host and the path.
func (s shape) simple() bool { return s.conditions == "" && strings.Count(s.key, "|") == 1 }

func (m *matcher) addMatch(host, rank string, l *dataplane.Listener, rule *dataplane.Rule) {
	match := &rule.Match
	if match.Scheme != "" && !strings.EqualFold(match.Scheme, string(l.Protocol)) {
		return
	}
	format, key, conditions := []string{"%[var(txn.host)]"}, []string{host}, []string{}
	look := func(sample, value string) { format, key = append(format, "%["+sample+"]"), append(key, value) }
	if match.Method != "" {
		look("var(txn.method)", match.Method)
	}
	for f, text := range fieldsOf(match) {
		sample := "var(" + m.variable(f) + ")"
		if text.Type == dataplane.Exact && text.Value != "" && len(text.Value) <= maxKeyValue {
			look(sample+",hex", fmt.Sprintf("%X", text.Value))
		} else {
			look(sample+",length,add(1),bool", "1") // it is present
			conditions = append(conditions, m.pattern(sample, text, rule.Guard))
		}
	}
	// The path comes last, since it alone may hold a "|".
	switch path := match.Path; path.Type {
	case "":
		format, key = append(format, ""), append(key, "")
	case dataplane.Exact:
		look("path", path.Value)
	case dataplane.Prefix:
		look(fmt.Sprintf("path,field(1,/,%d)", strings.Count(path.Value, "/")+1), path.Value)
	default:
		format, key = append(format, ""), append(key, "")
		conditions = append(conditions, m.pattern("path", path, rule.Guard))
	}
	if a := match.Addresses; a != nil && a.Source.IsValid() {
		conditions = append(conditions, m.acl("src "+a.Source.String()))
	}
	if a := match.Addresses; a != nil && a.Destination.IsValid() {
		conditions = append(conditions, m.acl("dst "+a.Destination.String()))
	}
	if match.Expression != nil || strings.ContainsFunc(strings.Join(key, ""), isBlank) {
		return // see lacks; and no request line has a blank
	}

	s := shape{strings.Join(format, "|"), strings.Join(conditions, " ")}
	if m.shapes[s] == "" {
		m.shapes[s] = m.file("map", "")
	}
	m.putFirst(m.shapes[s], strings.Join(key, "|"), rank)
	if !s.simple() {
		m.putFirst(m.firstCostly, host, rank)
	}
	if rule.AnswersPreflights {
		m.put(m.preflights, rank, "answers")
	}
}

// putFirst adds an entry to a map unless it has the key.
func (m *matcher) putFirst(file, key, value string) {
	if entry := [2]string{file, key}; !m.keys[entry] {
		m.keys[entry] = true
		m.put(file, key, value)
	}
}

// pattern returns the condition that a sample meets text. HAProxy's engine may give
// up, which counts as no match. So a guard asks the opposite, and then takes the request.
func (m *matcher) pattern(sample string, text dataplane.Text, guard bool) string {
	var pattern string
	if text.Type == dataplane.Regexp {
		pattern = pcre(text.Value)
	} else {
		values := slices.Clone(text.Values)
		if text.Type == dataplane.Exact {
			values = []string{text.Value}
		}
		for i := range values {
			values[i] = exactly(values[i])
		}
		pattern = `\A(?:` + strings.Join(values, "|") + `)\z`
	}
	if guard {
		return "!" + m.acl(sample+" -m reg "+word(`\A(?!`+pattern+")"))
	}
	return m.acl(sample + " -m reg " + word(`\A`+pattern))
}

func (m *matcher) acl(test string) string {
	if m.acls[test] == "" {
		m.acls[test] = fmt.Sprint("c", len(m.acls))
		m.line("acl %s %s", m.acls[test], test)
	}
	return m.acls[test]
}

// findRule sets txn.rank. Most requests are settled by the simple shapes, and skip the rest.
func (m *matcher) findRule() {
	do := func(format string, args ...any) { m.line(m.verb+" "+format, args...) }
	shapes := slices.SortedFunc(maps.Keys(m.shapes), func(a, b shape) int { return cmp.Compare(m.shapes[a], m.shapes[b]) })
	try := func(simple bool) {
		for _, s := range shapes {
			if s.simple() == simple {
				do("set-var-fmt(txn.key) %s%s", s.key, when(s.conditions))
				do("set-var(txn.rank,ifgt) var(txn.key),map_str_int(%s)%s", m.shapes[s], when(s.conditions))
			}
		}
	}
	do("set-var(txn.draw) rand(%d)", draws)
	if len(m.sessions) > 0 {
		do("set-var(txn.now) date")
	}
	do("set-var(txn.rank) int(%d)", noRule)
	try(true)
	if len(m.files[m.firstCostly]) == 0 {
		return
	}
	if m.verb == onConnection {
		try(false)
		return
	}
	do("allow if !{ var(txn.preflight) -m found } { var(txn.host),map_str_int(%s,%d),sub(txn.rank) ge 0 }", m.firstCostly, noRule)
	do("set-var-fmt(txn.method) %%[method]")
	for _, action := range m.reads {
		do("%s", action)
	}
	try(false)
	if len(m.files[m.preflights]) > 0 {
		do("allow unless { var(txn.preflight) -m found }")
		do("set-var(txn.as_options) var(txn.rank)")
		do("set-var(txn.rank) int(%d)", noRule)
		do("set-var(txn.method) %s", word("req.fhdr(access-control-request-method,1),"+regsub(`\|`, "!")))
		try(true)
		try(false)
		do("set-var(txn.rank) var(txn.as_options) unless { var(txn.rank),map_str(%s) -m found }", m.preflights)
	}
}

func (m *matcher) addTargets(rank string, l *dataplane.Listener, rule *dataplane.Rule) {
	destinations, total, sum := m.destinations(l, rule), 0, 0
	for _, d := range destinations {
		total += d.Weight
	}
	for i, d := range destinations {
		if i == len(m.bounds) {
			m.bounds = append(m.bounds, m.file("map", ""))
		}
		sum += d.Weight
		m.put(m.bounds[i], rank, fmt.Sprint(int64(sum)*draws/int64(total)))
		choices := []string{strconv.Itoa(i)}
		if s := d.Session; s != nil && !s.FollowsWeights && len(destinations) > 1 {
			choices = append(choices, d.servers...)
			lookUp := fmt.Sprintf("%s,field(1,.),concat(|,txn.rank),concat(,txn.grpc),map_str(%s)", token(s), m.backends)
			m.sessions[fmt.Sprintf("use_backend %s if { %s -m found } %s", word("%["+lookUp+"]"), word(lookUp), unexpired(s))] = true
		}
		for _, choice := range choices {
			m.putFirst(m.backends, choice+"|"+rank, d.backend)
			m.putFirst(m.backends, choice+"|"+rank+".grpc", d.grpcBackend)
		}
	}
}

func (m *matcher) findBackend() {
	for _, line := range slices.Sorted(maps.Keys(m.sessions)) {
		m.line("%s", line)
	}
	for i, bounds := range m.bounds {
		m.line("use_backend %%[str(%d|),concat(,txn.rank),concat(,txn.grpc),map_str(%s)] if { var(txn.rank),map_str_int(%s),sub(txn.draw) gt 0 }", i, m.backends, bounds)
	}
}
