package policy_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/dataplane"
)

const ours = "example.com/ours"

const shop = `
	GatewayClass/c: {spec: {controllerName: example.com/ours}}
	Gateway/ns/edge: {spec: {gatewayClassName: c, allowedListeners: {namespaces: {from: Same}}, listeners: [{name: a, port: 80, protocol: HTTP}, {name: b, port: 81, protocol: HTTP}, {name: tcp, port: 53, protocol: TCP}]}}
	Gateway/ns/inner: {spec: {gatewayClassName: c, listeners: [{name: a, port: 80, protocol: HTTP}]}}
	Gateway/ns/theirs: {spec: {gatewayClassName: other, listeners: [{name: a, port: 80, protocol: HTTP}]}}
	ListenerSet/ns/set: {spec: {parentRef: {name: edge}, listeners: [{name: a, port: 82, protocol: HTTP}]}}
	HTTPRoute/ns/app: {spec: {parentRefs: [{name: edge}, {name: inner}, {kind: ListenerSet, name: set}], rules: [{backendRefs: [{name: web, port: 80}]}, {name: admin, matches: [{path: {value: /admin}}], backendRefs: [{name: web, port: 81}]}]}}
	TCPRoute/ns/db: {spec: {parentRefs: [{name: edge, sectionName: tcp}], rules: [{backendRefs: [{name: db, port: 80}]}]}}
	Service/ns/web: {spec: {ports: [{name: main, port: 80}, {name: side, port: 81}]}}
	Service/ns/db: {spec: {ports: [{port: 80}]}}
	Secret/ns/own: {stringData: {color: teal}}
	Secret/far/key: {stringData: {color: plum}}
`

// paths lists what becomes of: a request on each listener of edge and of its set, one to
// the rule admin, one through the other Gateway, and a connection.
func paths(table *route.Table) string {
	conn := "open"
	if table.Gateway("ns", "edge").DecideConn(53, &match.Conn{Protocol: "TCP"}, route.Env{}).Answer != nil {
		conn = "refused"
	}
	const root = "http://a.test/"
	return fmt.Sprintln(served(table, "edge", 80, root), served(table, "edge", 81, root), served(table, "edge", 82, root),
		served(table, "edge", 80, root+"admin"), served(table, "inner", 80, root), conn)
}

func TestAttachment(t *testing.T) {
	const (
		untouched = "none none none none none open"
		allFail   = "500 500 500 500 500 open"
		whole     = " Programmed=True"
		partly    = " PartiallyProgrammed=True"
		onBoth    = "edge" + whole + ", inner" + whole
		invalid   = "edge Invalid=False, inner Invalid=False"
		red, blue = "color: red", "color: blue"
	)
	grant := func(namespace, from, to string) string {
		return fmt.Sprintf("ReferenceGrant/%s/g: {spec: {from: [{group: example.com, kind: ColorPolicy, namespace: %s}], to: [%s]}}\n", namespace, from, to)
	}
	const foreign = "ColorPolicy/far/q: {spec: {targetRefs: [@Gateway/ns/inner], color: bad}}\n"
	for _, tt := range []struct {
		name, policies, paths, status string // the status is p's
		edit                          func(*colorKind)
	}{
		{"a class", color("p", "@GatewayClass/c", red), "red red red red red open", "c" + whole, nil},
		{"a class from another namespace", color("p", "@GatewayClass/c", "color: bad"), untouched, "c RefNotPermitted=False", func(k *colorKind) { k.ClassNamespaces = nil }},
		{"a class by a policy for the cluster", "ColorPolicy/q: {spec: {targetRefs: [@GatewayClass/c], color: red}}", "red red red red red open", "no status", func(k *colorKind) { k.ClassNamespaces = nil }},
		{"a Gateway, with its sets", color("p", "@Gateway/edge", red), "red red red red none open", "edge" + whole, nil},
		{"a listener, and not its namesake in a set", color("p", "@Gateway/edge#a", red), "red none none red none open", "edge" + whole, nil},
		{"a set", color("p", "@ListenerSet/set", red), "none none red none none open", "edge" + whole, nil},
		{"a set's listener", color("p", "@ListenerSet/set#a", red) + color("q", "@ListenerSet/set", blue), "none none red none none open", "edge" + whole, nil},
		{"a route", color("p", "@HTTPRoute/app", red), "red red red red red open", onBoth, nil},
		{"a rule", color("p", "@HTTPRoute/app#admin", red), "none none none red none open", onBoth, nil},
		{"a rule beats its route", color("p", "@HTTPRoute/app", red) + color("q", "@HTTPRoute/app#admin", blue), "red red red blue red open", "edge" + partly + ", inner" + partly, nil},
		{"a backend", color("p", "@Service/web", red), "red red red red red open", onBoth, nil},
		{"a port beats its Service", color("p", "@Service/web#side", red) + color("q", "@Service/web", blue), "blue blue blue red blue open", onBoth, nil},
		{"a backend beats a route", color("p", "@HTTPRoute/app", red) + color("q", "@Service/web", blue), "blue blue blue blue blue open", "edge Overridden=False, inner Overridden=False", nil},
		{"targetRef", "ColorPolicy/ns/p: {spec: {targetRef: @Gateway/inner, color: red}}", "none none none none red open", "inner" + whole, nil},
		{"one route has two values", color("p", "@HTTPRoute/app", red) + color("q", "@Gateway/inner", "overrides: {color: blue}"), "red red red red blue open", "edge" + whole + ", inner Overridden=False", nil},
		{"the highest override wins", color("p", "@GatewayClass/c", "overrides: {color: red}") + color("q", "@Gateway/edge", "defaults: {color: blue}") + color("r", "@HTTPRoute/app", "overrides: {color: green}"), "red red red red red open", "c" + whole, nil},
		{"a default at two levels", color("p", "@Gateway/edge, @HTTPRoute/app#admin", red) + color("q", "@HTTPRoute/app", blue), "blue blue blue red blue open", "edge" + partly + ", inner" + whole, nil},
		{"a policy does not beat itself", color("p", "@Gateway/edge, @HTTPRoute/app", "overrides: {color: red}"), "red red red red red open", onBoth, nil},
		{"a strategy beside the wrapper", color("p", "@Gateway/inner", "strategy: patch, defaults: {colors: {dark: x}}") + color("q", "@Gateway/inner#a", "colors: {light: z}"), "none none none none dark:x,light:z open", "inner" + partly, nil},
		{"without Merge the winner counts whole", color("p", "@Gateway/inner", "strategy: patch, colors: {dark: x}") + color("q", "@Gateway/inner#a", "colors: {light: z}"), "none none none none dark:,light:z open", "inner Overridden=False", func(k *colorKind) { k.Merge = nil }},
		{"the older wins, and an invalid loser harms nothing", "ColorPolicy/ns/q: {metadata: {creationTimestamp: '2025-01-01T00:00:00Z'}, spec: {targetRefs: [@Gateway/inner], color: blue}}\nColorPolicy/ns/p: {metadata: {creationTimestamp: '2026-01-01T00:00:00Z'}, spec: {targetRefs: [@Gateway/inner], color: bad}}", "none none none none blue open", "inner Conflicted=False", nil},

		{"no such Gateway", color("p", "@Gateway/gone", red), untouched, "gone TargetNotFound=False", nil},
		{"no such class", color("p", "@GatewayClass/other", red), untouched, "other TargetNotFound=False", nil},
		{"no such route", color("p", "@HTTPRoute/gone", red), untouched, "gone TargetNotFound=False", nil},
		{"no such Service", color("p", "@Service/gone", red), untouched, "gone TargetNotFound=False", nil},
		{"no such listener", color("p", "@Gateway/inner#b", red), untouched, "inner TargetNotFound=False", nil},
		{"no such listener in a set", color("p", "@ListenerSet/set#b", red), untouched, "edge TargetNotFound=False", nil},
		{"no such rule", color("p", "@TCPRoute/db#x", red), untouched, "edge TargetNotFound=False", nil},
		{"no such port", color("p", "@Service/db#x", red), untouched, "edge TargetNotFound=False", nil},
		{"another controller's Gateway", color("p", "@Gateway/theirs", red), untouched, "no status", nil},
		{"a kind that it may not target", color("p", "@Gateway/inner", red), untouched, "inner Invalid=False", func(k *colorKind) { k.Targets = route.TargetRoutes }},
		{"a section that it may not target", color("p", "@HTTPRoute/app#admin", red), untouched, invalid, func(k *colorKind) { k.Targets = route.TargetRoutes }},
		{"a section that it must target", color("p", "@HTTPRoute/app", red), untouched, invalid, func(k *colorKind) { k.Targets = route.TargetRules }},
		{"an unknown kind", color("p", "@Thing/x", red), untouched, "x Invalid=False", nil},
		{"another namespace without a grant", foreign, untouched, "no status", nil},
		{"another namespace with one", foreign + grant("ns", "far", "{group: gateway.networking.k8s.io, kind: Gateway}"), "none none none none 500 open", "no status", nil},

		{"invalid on a Gateway, whatever is below", color("p", "@Gateway/edge", "color: bad") + color("q", "@HTTPRoute/app", blue), "500 500 500 500 blue refused", "edge Invalid=False", nil},
		{"invalid on a rule", color("p", "@HTTPRoute/app#admin", "color: bad"), "none none none 500 none open", invalid, nil},
		{"invalid on a backend", color("p", "@Service/db, @Service/web#side", "color: bad"), "none none none 500 none refused", invalid, nil},
		{"invalid, and failing open", color("p", "@HTTPRoute/app", "color: bad") + color("q", "@Gateway/inner", blue), "none none none none blue open", invalid, func(k *colorKind) { k.FailOpen = true }},
		{"a reason of its own", color("p", "@Gateway/inner", "color: odd"), "none none none none 500 open", "inner OddColor=False", nil},
		{"an unknown field", color("p", "@HTTPRoute/app", "colour: red"), allFail, invalid, nil},
		{"a wrong type", color("p", "@HTTPRoute/app", "color: [red]"), allFail, invalid, nil},
		{"defaults and overrides", color("p", "@HTTPRoute/app", "defaults: {}, overrides: {}"), allFail, invalid, nil},
		{"a wrapper that is no object", color("p", "@HTTPRoute/app", "defaults: red"), allFail, invalid, nil},
		{"a setting twice", color("p", "@HTTPRoute/app", "color: red, defaults: {color: red}"), allFail, invalid, nil},
		{"a wrapper in a direct kind", color("p", "@HTTPRoute/app", "overrides: {color: red}"), allFail, invalid, func(k *colorKind) { k.Inherited = false }},
		{"a blank among the targets", color("p", "@HTTPRoute/app, {kind: Gateway}", red), allFail, invalid, nil},
		{"no Compile", color("p", "@HTTPRoute/app", red), allFail, invalid, func(k *colorKind) { k.Compile = nil }},

		{"a Secret", color("p", "@Gateway/inner", "secret: {name: own}"), "none none none none teal open", "inner" + whole, nil},
		{"a missing Secret", color("p", "@Gateway/inner", "secret: {name: gone}"), "none none none none 500 open", "inner Invalid=False RefNotFound=False", nil},
		{"a Secret without a grant", color("p", "@Gateway/inner", "secret: {namespace: far, name: key}"), "none none none none 500 open", "inner Invalid=False RefNotPermitted=False", nil},
		{"a Secret with one", color("p", "@Gateway/inner", "secret: {namespace: far, name: key}") + grant("far", "ns", "{group: '', kind: Secret}"), "none none none none plum open", "inner" + whole, nil},
	} {
		t.Run(tt.name, func(t *testing.T) {
			kind := newColorKind(anywhere)
			if tt.edit != nil {
				tt.edit(kind)
			}
			table := route.Compile(objects(t, shop+tt.policies), route.WithPolicyKind(kind), route.WithControllerName(ours))
			want(t, "paths", paths(table), tt.paths+"\n")
			want(t, "status", statusOf(table, "p"), tt.status)
		})
	}
}

func TestBuiltinKinds(t *testing.T) {
	tls := func(name, target, validation string) string {
		return fmt.Sprintf("BackendTLSPolicy/ns/%s: {spec: {targetRefs: [%s], validation: {%s}}}\n", name, target, validation)
	}
	const system = "wellKnownCACertificates: System, hostname: "
	table := route.Compile(objects(t, shop+tls("a", "@Service/web, @Service/db", system+"a")+tls("b", "@Service/web#side", system+"b")+
		tls("c", "@Service/web", system+"c")+tls("d", "@Gateway/edge", system+"d")+
		"XBackendTrafficPolicy/ns/e: {spec: {targetRefs: [@Service/web], sessionPersistence: {type: Header, sessionName: s}}}"))
	g := table.Gateway("ns", "edge")
	for target, expected := range map[string]string{"/": "BackendTLSPolicy a beats 0, XBackendTrafficPolicy e beats 0, ", "/admin": "BackendTLSPolicy b beats 1, XBackendTrafficPolicy e beats 0, "} {
		d, got := g.Decide(t.Context(), 80, get("http://a.test"+target), route.Env{}), ""
		for _, p := range d.Listener.Policies(d.Rule, d.Backend) {
			got += fmt.Sprintf("%s %s beats %d, ", p.Kind.Kind, p.Sources[0].Policy.Name, len(p.Beaten))
			if !strings.Contains(p.Summary, `"hostname":"`+d.TLS.ServerName) && !strings.Contains(p.Summary, "sessionPersistence") {
				t.Errorf("%s has the summary %s", target, p.Summary)
			}
		}
		want(t, target, got, expected)
	}
	if d := g.DecideConn(53, &match.Conn{Protocol: "TCP"}, route.Env{}); d.TLS != nil || d.Listener.Policies(d.Rule, d.Backend) != nil {
		t.Error("a BackendTLSPolicy applies to a TCPRoute")
	}
	for name, reason := range map[string]string{"a": "Accepted", "c": "Conflicted", "d": "Invalid"} {
		conditions := table.Status(api.Key{Group: api.GroupGateway, Kind: "BackendTLSPolicy", Namespace: "ns", Name: name}).(*api.PolicyStatus).Ancestors[0].Conditions
		want(t, name, fmt.Sprint(conditions.Get("Accepted").Reason, len(conditions)), reason+"2")
	}
}

func TestExplainAndExportShowPolicies(t *testing.T) {
	kind := route.WithPolicyKind(newColorKind(anywhere &^ route.TargetBackends))
	g := route.Compile(objects(t, shop+color("p", "@Gateway/edge#a", "overrides: {color: red}")+color("q", "@HTTPRoute/app", "color: blue")+
		color("r", "@Gateway/edge#b, @TCPRoute/db", "color: bad")), kind).Gateway("ns", "edge")
	p := g.Explain(80, get("http://a.test/")).Policies[0]
	s := p.Sources[0]
	want(t, "explained", fmt.Sprintln(p.Summary, len(p.Sources), s.Policy.Name, s.Target, s.Section, s.Overrides, string(s.Settings), p.Beaten[0].Policy.Name, p.Err),
		"red 1 p Gateway/ns/edge a true {\"color\":\"red\"} q <nil>\n")
	for _, e := range []route.Explanation{g.Explain(81, get("http://a.test/")), g.ExplainConn(53, &match.Conn{Protocol: "TCP"})} {
		want(t, "invalid", fmt.Sprintln(len(e.Policies[0].Sources), e.Policies[0].Err), "1 ColorPolicy/ns/r is invalid: no such color\n")
	}
	var exported []string
	for _, port := range dataplane.Export(g).Ports {
		rule := port.Listeners[0].Hosts[0].Rules[0]
		exported = append(exported, fmt.Sprint(port.Number, " ", rule.Broken != "", " ", rule.Steps[0].Extension))
	}
	want(t, "exported", strings.Join(exported, ", "), "53 true , 80 false ColorPolicy.example.com/ns/p, 81 true , 82 false ColorPolicy.example.com/ns/q")
}

func TestPoliciesGuard(t *testing.T) {
	for _, target := range []string{"@HTTPRoute/app#admin", "@Service/web#side"} {
		for name, expected := range map[string]string{"red": "none", "black": "400", "bad": "400"} {
			table := route.Compile(objects(t, shop+color("p", target, "color: "+name)), route.WithPolicyKind(newColorKind(anywhere)))
			want(t, name+" on "+target, served(table, "edge", 80, "http://a.test/admin%2Fusers"), expected)
		}
	}
}

func TestWhatIsMissingMayBeAssumed(t *testing.T) {
	table := route.Compile(objects(t, shop+color("p", "@Gateway/edge", "color: red, shade: 1")+color("q", "@Service/web", "secret: {name: gone}")),
		route.WithPolicyKind(newColorKind(anywhere)), route.AssumeMissing())
	o, _ := table.Gateway("ns", "edge").Outcome(80, get("http://a.test/"), "")
	want(t, "outcome", fmt.Sprint(o.Forwarded.Headers["color"], o.Assumed),
		"[red] [ColorPolicy/ns/p acts as it would without its field shade ColorPolicy/ns/q leaves traffic unchanged Secret/ns/gone exists]")
}

func TestPolicyWithoutTargetsIsReported(t *testing.T) {
	for _, spec := range []string{"", "null", "{}", "[1]", `{"targetRefs": 7}`} {
		custom := &api.Custom{APIVersion: "example.com/v1", Kind: "ColorPolicy", Spec: json.RawMessage(spec)}
		problems := route.Compile(append(objects(t, shop), custom), route.WithPolicyKind(newColorKind(anywhere))).Problems()
		if len(problems) != 1 || !strings.Contains(problems[0].Message, "target") {
			t.Errorf("the spec %q gives %v", spec, problems)
		}
	}
}

func TestStatusOfACustomObjectSettles(t *testing.T) {
	all := objects(t, shop+"ColorPolicy/ns/p: {spec: {targetRefs: [@Gateway/edge]}, status: {ancestors: [{ancestorRef: {name: x}, controllerName: a.test/b}]}}")
	p := all[len(all)-1].(*api.Custom)
	computed := route.Compile(all, route.WithPolicyKind(newColorKind(anywhere)), route.WithControllerName(ours)).Status(p.Key())
	for i, step := range []struct {
		computed  api.Status
		changed   bool
		ancestors int
	}{{computed, true, 2}, {computed, false, 2}, {nil, true, 1}} {
		merged, changed := api.MergeStatus(p, step.computed, ours, time.Now())
		if n := len(merged.(*api.PolicyStatus).Ancestors); changed != step.changed || n != step.ancestors {
			t.Errorf("step %d: changed is %t, with %d ancestors", i, changed, n)
		}
		p.Status, _ = json.Marshal(merged)
	}
	for status, computed := range map[string]api.Status{`{"phase":"Up"}`: nil, `{"ancestors":7}`: computed} {
		if merged, changed := api.MergeStatus(&api.Custom{Status: json.RawMessage(status)}, computed, ours, time.Now()); merged != nil || changed {
			t.Errorf("the status %s is not left alone", status)
		}
	}
}

func TestValuesAreMergedOnce(t *testing.T) {
	kind := newColorKind(anywhere)
	g := route.Compile(objects(t, shop+color("p", "@Gateway/edge", "strategy: patch")+color("q", "@HTTPRoute/app", "strategy: patch")+color("r", "@Service/web", "color: red")),
		route.WithPolicyKind(kind)).Gateway("ns", "edge")
	l, rule := g.Listener(80, ""), g.Match(80, get("http://a.test/"))
	if n := testing.AllocsPerRun(10, func() { kind.For(l, rule, &rule.Backends[0]) }); n != 0 {
		t.Errorf("For allocates %v times", n)
	}
}
