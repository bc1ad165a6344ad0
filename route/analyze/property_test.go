package analyze_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/routekit/routekit/conformance"
	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze"
	"github.com/routekit/routekit/route/api"
)

var tables = flag.Int("tables", 300, "how many random tables each property is tried on")

type ruleID struct {
	route string
	index int
}

func idOf(rule *route.Rule) ruleID { return ruleID{rule.Route.String(), rule.Index} }

func shadowedRules(table *route.Table) map[ruleID]bool {
	rules := map[ruleID]bool{}
	for _, p := range analyze.Check(table) {
		if p.Code == api.CodeShadowed {
			rules[ruleID{p.Object, *p.Rule}] = true
		}
	}
	return rules
}

// reachedRules tries all traffic that differs to a generated table.
func reachedRules(g *route.Gateway) map[*route.Rule]bool {
	reached := map[*route.Rule]bool{}
	contentTypes := []string{""}
	if g.Object.Spec.GatewayClassName == "shared" {
		contentTypes = append(contentTypes, "application/grpc")
	}
	n := len(values)
	for i := range n * n * 2 * 2 * len(contentTypes) {
		req := newRequest(443, "", "", "", values[i%n], map[string]string{
			"H": values[i/n%n], "Cookie": []string{"", "c=1"}[i/n/n%2], "X-Ext": values[i/n/n/2%2], "Content-Type": contentTypes[i/n/n/4],
		})
		for _, port := range ports {
			req.Scheme = map[bool]string{false: "http", true: "https"}[port == 443]
			for _, req.Host = range hosts {
				for _, req.Path = range paths {
					for _, req.Method = range verbs {
						req.SNI = req.Host
						reached[g.Match(port, &req)] = true
					}
				}
			}
		}
	}
	eachConn(func(port int, conn *match.Conn) { reached[g.MatchConn(port, conn)] = true })
	return reached
}

// placedRules returns the rules with a match that could hold on its listener.
func placedRules(g *route.Gateway) map[*route.Rule]bool {
	placed := map[*route.Rule]bool{}
	for _, l := range g.Listeners() {
		for e := range l.Entries() {
			if m, _ := e.Pattern.HTTP(); m.Scheme == "" || (m.Scheme == "https") == (l.Protocol == "HTTPS") {
				placed[e.Value] = true
			}
		}
		for e := range l.ConnEntries() {
			placed[e.Value] = true
		}
	}
	return placed
}

func dump(objects []api.Object) string {
	text := ""
	for _, o := range objects {
		data, _ := json.Marshal(o)
		text += string(data) + "\n"
	}
	return text
}

func TestShadowedAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	found := 0
	for seed := range *tables / 2 {
		g := newGenerator(seed)
		objects := g.objects()
		table := compile(objects)
		gateway := table.Gateway("ns", "gw")
		shadowed, reached := shadowedRules(table), reachedRules(gateway)
		found += len(shadowed)
		for rule := range reached {
			if rule != nil && shadowed[idOf(rule)] {
				t.Fatalf("seed %d: %v is reached, yet called shadowed:\n%s", seed, idOf(rule), dump(objects))
			}
		}
		for rule := range placedRules(gateway) {
			if !g.extensions && !reached[rule] && !shadowed[idOf(rule)] {
				t.Fatalf("seed %d: %v is never reached, yet not called shadowed:\n%s", seed, idOf(rule), dump(objects))
			}
		}
	}
	if found < *tables/4 {
		t.Errorf("only %d rules were shadowed", found)
	}
}

func TestCopyIsShadowed(t *testing.T) {
	t.Parallel()
	for seed := range *tables {
		g := newGenerator(seed)
		objects := g.objects()
		original := pick(g, objects[1:]...)
		clone := reflect.New(reflect.TypeOf(original).Elem())
		clone.Elem().Set(reflect.ValueOf(original).Elem())
		duplicate := clone.Interface().(api.Object)
		duplicate.Meta().Name += "-copy"

		table := compile(append(objects, duplicate))
		shadowed := shadowedRules(table)
		var rules []*route.Rule
		for _, l := range table.Gateway("ns", "gw").Listeners() {
			for e := range l.Entries() {
				rules = append(rules, e.Value)
			}
			for e := range l.ConnEntries() {
				rules = append(rules, e.Value)
			}
		}
		for _, rule := range rules {
			if rule.Route.Key == duplicate.Key() && !shadowed[idOf(rule)] {
				t.Fatalf("seed %d: %v is not called shadowed:\n%s", seed, idOf(rule), dump(objects))
			}
		}
	}
}

// loopingRules follows a request's redirects as a client that knows the given
// hosts, and returns the rules that it goes round, or nil if it gets to an end.
func loopingRules(t *testing.T, g *route.Gateway, method, url string, known func(host string) bool) map[ruleID]bool {
	t.Helper()
	const patience = 60
	rules, previous := map[ruleID]bool{}, ""
	for hop := range patience {
		req, port, err := (&conformance.Request{Method: method, URL: url}).Parse()
		if err != nil {
			t.Fatal(err)
		}
		host := match.NormalizeHost(req.Host)
		if l := g.Listener(port, host); l == nil || !strings.EqualFold(l.Protocol, req.Scheme) || hop > 0 && host != previous && !known(host) {
			return nil
		}
		o, _ := g.Outcome(port, &req, "")
		if o.Status/100 != 3 {
			return nil
		}
		if url, previous = o.Response.Headers["location"][0], host; hop >= patience/2 {
			rules[winner(o)] = true
		}
	}
	return rules
}

var firstRequest = regexp.MustCompile(`: (?:([A-Z]+) )?(http\S+)`)

func TestLoopsAgreeWithAClient(t *testing.T) {
	t.Parallel()
	loops := 0
	for seed := range *tables {
		g := newGenerator(seed)
		objects := []api.Object{g.gateway()}
		for i := range 1 + g.IntN(3) {
			objects = append(objects, g.redirectingRoute(fmt.Sprint("r", i)))
		}
		table := compile(objects)
		gateway := table.Gateway("ns", "gw")
		known := func(host string) bool { return namesHost(gateway, host) }

		reported := map[ruleID]bool{}
		for _, p := range analyze.Check(table) {
			if p.Code != api.CodeRedirectLoop {
				continue
			}
			loops++
			m := firstRequest.FindStringSubmatch(p.Message)
			rules := loopingRules(t, gateway, m[1], m[2], known)
			if rules == nil {
				t.Fatalf("seed %d: false alarm: %s\n%s", seed, p.Message, dump(objects))
			}
			maps.Copy(reported, rules)
		}
		for range 30 {
			host := pick(g, hosts...)
			if !known(host) { // a redirect that names it may lead elsewhere
				host = "other"
			}
			url := pick(g, "http://", "https://") + host + pick(g, "", "", ":8080") + pick(g, paths...)
			if rules := loopingRules(t, gateway, "GET", url, known); rules != nil && len(reported) == 0 {
				t.Fatalf("seed %d: %s goes round %v, unreported:\n%s", seed, url, rules, dump(objects))
			}
		}
	}
	if loops < *tables/4 {
		t.Errorf("only %d loops were found", loops)
	}
}

func namesHost(g *route.Gateway, host string) bool {
	names := func(hostname string) bool {
		_, ok := match.IntersectHosts(hostname, host)
		return ok && hostname != ""
	}
	return slices.ContainsFunc(g.Listeners(), func(l *route.Listener) bool {
		return names(l.Hostname) || slices.ContainsFunc(slices.Collect(l.Entries()), func(e match.Entry[*route.Rule]) bool { return names(e.Host) })
	})
}

// replay runs a witness as a test file would: from its JSON.
func replay(t *testing.T, table *route.Table, c analyze.Change) route.Outcome {
	t.Helper()
	var q struct {
		Request    *conformance.Request
		Connection *conformance.Connection
	}
	data, err := json.Marshal(c)
	if err == nil {
		err = json.Unmarshal(data, &q)
	}
	if err != nil {
		t.Fatal(err)
	}
	gateway := table.Gateways()[0]
	if q.Connection != nil {
		conn, err := q.Connection.Parse()
		if err != nil {
			t.Fatal(err)
		}
		return gateway.ConnOutcome(q.Connection.Port, &conn)
	}
	req, port, err := q.Request.Parse()
	if err != nil {
		t.Fatal(err)
	}
	o, err := gateway.Outcome(port, &req, q.Request.Via)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func differ(a, b route.Outcome) bool {
	a.Listener, a.Route, a.Rule, a.Assumed = b.Listener, b.Route, b.Rule, b.Assumed
	return !reflect.DeepEqual(a, b) && !cmp.Equal(a, b, cmpopts.EquateApprox(0, 1e-9))
}

func winner(o route.Outcome) ruleID {
	if o.Rule == nil {
		return ruleID{}
	}
	return ruleID{o.Route, *o.Rule}
}

func namesSNI(c analyze.Change) bool { return c.Request != nil && c.Request.SNI != "" }

func winnerOf(g *route.Gateway, port int, req *match.Request) (string, *int) {
	o, _ := g.Outcome(port, req, "")
	return o.Route, o.Rule
}

func TestDiffAgreesWithRandomTraffic(t *testing.T) {
	t.Parallel()
	changes := 0
	for seed := range *tables {
		g := newGenerator(seed)
		objects := g.objects()
		mutated := g.mutate(objects)
		for g.oneIn(2) {
			mutated = g.mutate(mutated)
		}
		before, after := compile(objects), compile(mutated)
		fail := func(format string, args ...any) {
			t.Fatalf("seed %d: %s\nold:\n%snew:\n%s", seed, fmt.Sprintf(format, args...), dump(objects), dump(mutated))
		}
		if same := analyze.Diff(before, compile(objects)); len(same.Changes) > 0 {
			fail("a table differs from itself: %+v", same)
		}

		report := analyze.Diff(before, after)
		changes += len(report.Changes)
		witnessed := map[[2]ruleID]bool{}
		for _, c := range report.Changes {
			if !differ(c.Old, c.New) || !reflect.DeepEqual(replay(t, before, c), c.Old) || !reflect.DeepEqual(replay(t, after, c), c.New) {
				fail("false witness %+v %+v", c.Request, c.Connection)
			}
			witnessed[[2]ruleID{winner(c.Old), winner(c.New)}] = true
		}
		check := func(traffic any, a, b route.Outcome) {
			excused := g.extensions && slices.ContainsFunc(report.Undecided, func(u analyze.Undecided) bool {
				return u.Rule != nil && (ruleID{u.Object, *u.Rule} == winner(a) || ruleID{u.Object, *u.Rule} == winner(b))
			})
			if !witnessed[[2]ruleID{winner(a), winner(b)}] && !excused && differ(a, b) {
				fail("no witness for %+v, which changes:\n%s", traffic, cmp.Diff(a, b))
			}
		}
		gateways := [2]*route.Gateway{before.Gateway("ns", "gw"), after.Gateway("ns", "gw")}
		eachConn(func(port int, conn *match.Conn) {
			check(conn, gateways[0].ConnOutcome(port, conn), gateways[1].ConnOutcome(port, conn))
		})
		for range 300 {
			port, req := g.request()
			via := pick(g, "", "", "ns/x:80", "ns/y:80")
			a, err := gateways[0].Outcome(port, &req, via)
			b, err2 := gateways[1].Outcome(port, &req, via)
			if err != nil || err2 != nil {
				continue
			}
			// Misdirected requests have their witnesses by listener, not by rule.
			if port == 443 && (a.Listener == "" || b.Listener == "") && slices.ContainsFunc(report.Changes, namesSNI) && req.SNI != match.NormalizeHost(req.Host) {
				continue
			}
			// The two sides may route a preflight by different methods. Then its
			// witness is among the traffic of the method that it announces.
			if announced, ok := filter.Preflight(&req); ok && !witnessed[[2]ruleID{winner(a), winner(b)}] {
				plain := req
				plain.Method = announced
				a.Route, a.Rule = winnerOf(gateways[0], port, &plain)
				b.Route, b.Rule = winnerOf(gateways[1], port, &plain)
			}
			check(fmt.Sprint(port, req, via), a, b)
		}
	}
	if changes < *tables {
		t.Errorf("only %d changes were found", changes)
	}
}
