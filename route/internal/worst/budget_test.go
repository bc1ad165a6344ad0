package worst

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// refusals returns why each of the matches is refused, or "".
func refusals(t *testing.T, matches []match.HTTP, options ...route.Option) (all []string) {
	t.Helper()
	objects := objectsFor(t, matches...)
	for _, rule := range compile(objects, options...).Route(objects[0].Key()).Rules {
		if all = append(all, ""); rule.Err() != nil {
			all[rule.Index] = rule.Err().Error()
		}
	}
	return all
}

func accepted(refusals []string) int {
	return len(slices.DeleteFunc(slices.Clone(refusals), func(s string) bool { return s != "" }))
}

func onHeader(pattern string) match.HTTP {
	return match.HTTP{Headers: []match.Field{{Type: match.RegularExpression, Name: "X", Value: pattern}}}
}

func TestWhatPeopleWriteIsWithinTheBudget(t *testing.T) {
	const uuid = `[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}`
	for _, tt := range []struct {
		copies int
		match.HTTP
	}{
		{16, onPath(`/(` + words(60) + `)/.*`)},
		{2, onHeader(`(?i).*(` + words(60) + `).*`)},
		{1, onHeader(`(?i).*\b(` + words(60) + `)\b.*`)},
		{2, condition(`request.headers["user-agent"].matches("(?i)` + words(60) + `")`)},
		{16, onPath(`/wiki/[^/]+/\pL{1,200}`)},
		{16, onHeader(`[\p{L}\p{N}]{200}`)},
		{8, condition(`request.path.matches("^/\\pL{1,200}$")`)},
		{4, onHeader(`[A-Za-z0-9_-]{1,1000}`)},
		{128, onPath(`/api/v[0-9]+/users/` + uuid + `(/.*)?`)},
		{128, condition(`request.headers["x-t"] == "t7" && request.method != "GET"`)},
		{8, condition(`request.headers.exists(k, k.startsWith("x-debug-") && request.headers[k] != "0")`)},
		{8, condition(`request.cookies.team in ["` + strings.ReplaceAll(words(60), "|", `","`) + `"]`)},
		{4, condition(`timestamp(request.headers.date).getHours("Europe/Paris") < 9`)},
		{128, families["many lists"](16)},
	} {
		if all := refusals(t, slices.Repeat([]match.HTTP{tt.HTTP}, tt.copies)); accepted(all) < tt.copies {
			t.Errorf("%d of %d copies of %.80v are accepted: %s", accepted(all), tt.copies, tt.HTTP, slices.Max(all))
		}
	}
}

func TestSixteenRulesWithSeveralPatternsEach(t *testing.T) {
	rule := []match.HTTP{
		onPath(`/users/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`),
		onPath(`/releases/v?(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(-[\w-]+(\.[\w-]+)*)?(\+[\w.-]+)?`),
		onPath(`/wiki/\pL{1,200}`),
		onPath(`/shop/(` + words(60) + `)(/.*)?`),
	}
	if all := refusals(t, slices.Repeat(rule, 16)); accepted(all) < len(all) {
		t.Errorf("%d of %d matches are accepted: %s", accepted(all), len(all), slices.Max(all))
	}
}

func TestHugeMatchesAreRefusedWithTheirCost(t *testing.T) {
	message := regexp.MustCompile(`over the match budget: .*it costs [0-9].* limit is [0-9]+$`)
	for name, n := range map[string]int{
		"counted repeats": 10, "many threads": 500, "exponential states": 1000, "unicode classes": 1000, "folded ranges": 100,
		"doubled text": 30, "doubled list": 30, "doubled tree": 30, "doubled type": 30, "deep type": 100, "unknown types": 1000,
		"long condition": 10_000, "loops": 1_000_000, "time zones": 100, "literal patterns": 1000, "built patterns": 100,
	} {
		// The refusal leaves room for an ordinary match.
		if all := refusals(t, []match.HTTP{families[name](n), onPath("/a.*")}); !message.MatchString(all[0]) || all[1] != "" {
			t.Errorf("%s: %q, want the first refused with its cost and the limit", name, all)
		}
	}
}

func TestMiddlingMatchesAddUp(t *testing.T) {
	for _, m := range []match.HTTP{families["exponential states"](30), families["loops"](100), families["folded ranges"](1)} {
		matches := append(slices.Repeat([]match.HTTP{m}, 20), match.HTTP{})
		all := refusals(t, matches)
		if n := accepted(all); all[0] != "" || all[20] != "" || n > 15 {
			t.Errorf("%v: %d rules are accepted, want the first few and the plain one", m, n)
		}
		if all := refusals(t, matches[16:], route.WithMatchBudget(20)); accepted(all) != len(all) {
			t.Errorf("%v with a raised budget: %q", m, all)
		}
	}
}

func TestRaisedBudgetAdmitsAHugeMatch(t *testing.T) {
	for _, m := range []match.HTTP{onPath(repeat("a{1000}", 5)), families["exponential states"](300), families["doubled text"](12)} {
		if before, after := refusals(t, []match.HTTP{m}), refusals(t, []match.HTTP{m}, route.WithMatchBudget(20)); before[0] == "" || after[0] != "" {
			t.Errorf("%v: %q by default and %q when raised, want only the first refused", m, before, after)
		}
	}
}

func TestRunningOutFailsClosed(t *testing.T) {
	for name, tt := range map[string]struct {
		match.HTTP
		match.Request
	}{
		"loops": {
			condition(`request.query.exists(a, request.query.exists(b, a + b == "")) || true`),
			match.Request{Query: join(500, "k%[1]d", "&")},
		},
		"built pattern": {condition(`"".matches(request.query.re) || true`), match.Request{Query: "re=" + repeat("b{0,1000}", 3)}},
		"long header":   {onHeader(`.*a.{50}`), match.Request{Header: match.HTTPHeader{"X": {repeat("a", 1<<20)}}}},
	} {
		r := tt.Request
		r.Method, r.Host, r.Path = "GET", host, "/"
		objects := objectsFor(t, tt.HTTP)
		if rule := compile(objects).Gateway("default", "edge").Match(80, &r); rule == nil || rule.Route.Name != "innocent" {
			t.Errorf("%s: got %v, want the other route to keep its request", name, rule)
		}

		objects = objectsFor(t, tt.HTTP, match.HTTP{Path: match.Path{Type: match.Exact, Value: "/open"}})
		auth := &filter.ExternalAuth{Protocol: filter.AuthHTTP}
		auth.BackendRef.Name = "auth"
		guard := &objects[0].(*api.HTTPRoute).Spec.Rules[0]
		guard.Filters, guard.Matches[0].Path.Value = []api.Filter{{Type: "ExternalAuth", ExternalAuth: auth}}, "/admin"
		gateway := compile(objects).Gateway("default", "edge")
		for path, wantRule := range map[string]bool{"/admin/x": false, "/admin%2Fx": false, "/open": true, "/other": true} {
			if r.Path = path; (gateway.Match(80, &r) != nil) != wantRule {
				t.Errorf("%s: a rule takes %s: %v, want %v", name, path, !wantRule, wantRule)
			}
		}
	}
}

func TestReadingsShareOneAllowance(t *testing.T) {
	gateway := compile(objectsFor(t, families["exponential states"](50))).Gateway("default", "edge")
	for length, wantRule := range map[int]bool{10: true, 1000: false} {
		r := match.Request{Method: "GET", Host: host, Path: "/a" + repeat("b", length) + "%2Fb%40b;b"}
		if (gateway.Match(80, &r) != nil) != wantRule {
			t.Errorf("a rule takes a path of %d bytes: %v, want %v", length, !wantRule, wantRule)
		}
	}
}
