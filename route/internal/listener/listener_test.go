package listener_test

import (
	"crypto/tls"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/listener"
	"github.com/routekit/routekit/route/internal/policy"
	"github.com/routekit/routekit/route/internal/resolve"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/stagetest"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// A run takes objects through the package's steps.
type run struct {
	stage   *listener.Stage
	reader  *store.Reader
	parents []*listener.Parent // in order of precedence
}

func compile(t *testing.T, assume bool, options listener.Options, text string) run {
	e := &incr.Engine{Once: true}
	s, objects := stagetest.Store(t, e, assume, text+"\nSecret/a/cert: {stringData: {tls.crt: CERT, tls.key: KEY, ca.crt: CERT}}")
	r := run{stage: listener.NewStage(e, s, &resolve.Stage{Policies: policy.NewStage(policy.Options{})}, options), reader: new(s.Reader(nil))}
	keys := []api.Key{spec.GatewayKey("a", "g")}
	r.stage.Unmerged.Set(keys[0], r.stage.Gateway(r.reader, keys[0]))
	for _, object := range objects {
		if set, ok := object.(*api.ListenerSet); ok {
			keys = append(keys, set.Key())
			r.stage.Unmerged.Set(set.Key(), r.stage.ListenerSet(r.reader, set))
		}
	}
	for _, key := range keys {
		if p := r.stage.Unmerged.Peek(key); p != nil {
			r.parents = append(r.parents, r.stage.Merge(r.reader, p))
			r.stage.Merged.Set(key, r.parents[len(r.parents)-1])
		}
	}
	slices.SortFunc(r.parents, (*listener.Parent).Compare)
	return r
}

// String lists each parent, then each of its listeners, with what is unusual in their conditions.
func (r run) String() string {
	var parts []string
	add := func(name string, conditions api.Conditions) {
		parts = append(parts, strings.Join(append([]string{name}, stagetest.Unusual(conditions)...), " "))
	}
	for _, p := range r.parents {
		var listeners []api.ListenerStatus
		switch s := r.stage.Status(r.reader, p, func(int) int { return 0 }).(type) {
		case *api.GatewayStatus:
			add(fmt.Sprintf("%s+%d", p.Key.Name, *s.AttachedListenerSets), s.Conditions)
			listeners = s.Listeners
		case *api.ListenerSetStatus:
			add(p.Key.Name, s.Conditions)
			listeners = s.Listeners
		}
		for _, l := range listeners {
			add("."+l.Name, l.Conditions)
		}
	}
	return strings.NewReplacer("Accepted=", "A=", "Programmed=", "P=", "ResolvedRefs=", "R=", "False/", "").Replace(strings.Join(parts, " | "))
}

func gateway(listeners, rest string) string {
	return fmt.Sprintf("Gateway/a/g: {spec: {gatewayClassName: c, allowedListeners: {namespaces: {from: Same}}, listeners: [%s], %s}}\n", listeners, rest)
}

func set(name string, year int, listeners ...string) string {
	return fmt.Sprintf("ListenerSet/a/%s: {metadata: {creationTimestamp: \"%d-01-01T00:00:00Z\"}, spec: {parentRef: {name: g}, listeners: [%s]}}\n",
		name, year, strings.Join(listeners, ","))
}

// on returns a listener. A protocol that needs a certificate gets one.
func on(name, protocol string, port int, hostname string) string {
	return fmt.Sprintf("{name: %s, protocol: %s, port: %d, hostname: %q, tls: {certificateRefs: [{name: cert}]}}", name, protocol, port, hostname)
}

func filtered(name, protocol, filter string) string {
	return fmt.Sprintf("{name: %s, protocol: %s, port: 80, hostname: %[1]s.test, filters: {requests: [%[3]s]}}", name, protocol, filter)
}

func auth(ref string) string {
	return "{type: ExternalAuth, externalAuth: {protocol: HTTP, http: {}, backendRef: {port: 80, " + ref + "}}}"
}

const (
	web          = "{name: web, protocol: HTTP, port: 80}"
	noCert       = "{name: x, protocol: HTTPS, port: 443, tls: {certificateRefs: [{name: absent}]}}"
	partly       = "g+0 A=True/ListenersNotValid"
	noneValid    = "A=ListenersNotValid P=ListenersNotValid"
	byProtocol   = "A=ProtocolConflict P=ProtocolConflict Conflicted=True/ProtocolConflict"
	byHostname   = "A=HostnameConflict P=HostnameConflict Conflicted=True/HostnameConflict"
	overlapping  = "OverlappingTLSConfig=True/OverlappingHostnames"
	checkClients = `tls: {frontend: {default: {validation: {caCertificateRefs: [{kind: Secret, name: absent}]}},` +
		` perPort: [{port: 1, tls: {validation: {mode: AllowInsecureFallback, caCertificateRefs: [{kind: Secret, name: cert}]}}}, {port: 2, tls: {}}]}}`
)

func TestStatus(t *testing.T) {
	for _, test := range []struct{ name, objects, want string }{
		{"the ends of the range of ports", gateway(on("a", "HTTP", 1, "")+","+on("b", "HTTP", 65535, ""), ""), "g+0 | .a | .b"},
		{"no port", gateway(web+","+on("a", "HTTP", 0, "")+","+on("b", "TCP", 65536, ""), ""),
			partly + " | .web | .a A=PortUnavailable P=Invalid | .b A=PortUnavailable P=Invalid"},
		{"an unsupported listener claims nothing", gateway(web+","+on("a", "SCTP", 80, "")+","+on("b", "SCTP", 90, ""), "") + set("s", 2020, on("c", "TLS", 90, "")),
			"g+1 A=True/ListenersNotValid | .web | .a A=UnsupportedProtocol P=Invalid | .b A=UnsupportedProtocol P=Invalid | s | .c"},
		{"no valid listener", gateway("{name: a, protocol: HTTPS, port: 1, tls: {mode: Passthrough}}", "") + set("s", 2020, web),
			"g+0 A=ListenersNotValid P=Invalid | .a A=UnsupportedValue P=Invalid | s A=ParentNotAccepted P=ParentNotProgrammed"},
		{"a kind that does not fit", gateway("{name: a, protocol: HTTP, port: 1, allowedRoutes: {kinds: [{kind: TCPRoute}]}}", ""),
			"g+0 R=ListenersNotResolved | .a R=InvalidRouteKinds"},
		{"no certificate", gateway(noCert, ""), "g+0 P=Invalid R=ListenersNotResolved | .x P=Invalid R=InvalidCertificateRef"},
		{"no reference to a certificate", gateway(web+", {name: x, protocol: TLS, port: 1}", ""), "g+0 R=ListenersNotResolved | .web | .x P=Invalid R=InvalidCertificateRef"},
		{"one good certificate", gateway("{name: x, protocol: HTTPS, port: 1, tls: {certificateRefs: [{name: cert}, {name: absent}]}}", ""),
			"g+0 R=ListenersNotResolved | .x R=InvalidCertificateRef"},
		{"a set keeps a Gateway programmed, and cannot take its hostname", gateway(noCert, "") + set("s", 2020, web) + set("t", 2020, on("a", "HTTPS", 443, "")),
			"g+1 R=ListenersNotResolved | .x P=Invalid R=InvalidCertificateRef | s | .web | t " + noneValid + " | .a " + byHostname},
		{"the Gateway's check of clients holds for a set", gateway(web, checkClients) + set("s", 2020, on("a", "HTTPS", 1, ""), on("b", "HTTPS", 2, ""), on("c", "HTTPS", 3, ""), on("d", "TLS", 4, "")),
			"g+1 InsecureFrontendValidationMode=True/ConfigurationChanged | .web | s A=True/ListenersNotValid | .a | .b | .c A=NoValidCACertificate P=Invalid R=InvalidCACertificateRef | .d"},
		{"a missing client certificate", gateway(web, "defaultScope: All, tls: {backend: {clientCertificateRef: {name: absent}}}"),
			"g+0 R=InvalidClientCertificateRef DefaultGateway=True/DefaultGateway | .web"},
		{"missing parameters", gateway(web, "infrastructure: {parametersRef: {kind: ConfigMap, name: absent}}"), "g+0 A=InvalidParameters P=Invalid | .web P=Invalid"},
		{"both sides of a conflict in one parent lose", gateway(web+","+on("a", "HTTP", 1, "x")+","+on("b", "HTTP", 1, "X.")+","+on("c", "TCP", 2, "")+","+on("d", "TLS", 2, ""), ""),
			partly + " | .web | .a " + byHostname + " | .b " + byHostname + " | .c " + byProtocol + " | .d " + byProtocol},
		{"UDP shares a port, but not with itself", gateway(web+","+on("a", "UDP", 80, "x"), "") + set("s", 2020, on("b", "UDP", 80, "y"), on("c", "HTTP", 80, "x")),
			"g+1 | .web | .a | s A=True/ListenersNotValid | .b " + byProtocol + " | .c"},
		{"the older set wins, and the loser displaces nobody", gateway(web, "") + set("t", 2021, on("b", "HTTP", 1, "x")) + set("s", 2020, on("a", "TLS", 1, "y")) + set("u", 2022, on("c", "HTTPS", 1, "x")),
			"g+2 | .web | s | .a | t " + noneValid + " | .b " + byProtocol + " | u | .c"},
		{"a set's own conflict", gateway(web, "") + set("s", 2020, on("a", "TCP", 1, ""), on("b", "TCP", 1, "")),
			"g+0 | .web | s " + noneValid + " | .a " + byProtocol + " | .b " + byProtocol},
		{"overlaps", gateway(on("a", "HTTPS", 1, "*.x")+","+on("b", "HTTP", 2, "")+","+on("c", "HTTPS", 1, "c.y"), "") + set("s", 2020, on("d", "TLS", 1, "d.e.x"), on("e", "HTTP", 2, "x"), on("f", "TLS", 3, "f.x")),
			"g+1 | .a " + overlapping + " | .b | .c | s | .d " + overlapping + " | .e | .f"},
		{"filters", gateway(web+","+filtered("a", "HTTP", auth("name: auth"))+","+filtered("b", "HTTP", auth("name: absent"))+","+filtered("c", "HTTP", auth("name: auth, namespace: b")), "") + "Service/a/auth: {spec: {ports: [{port: 80}]}}",
			"g+0 R=ListenersNotResolved | .web | .a | .b R=InvalidListenerFilterRef | .c R=RefNotPermitted"},
		{"filters that cannot run", gateway(web+","+filtered("a", "HTTP", "{type: CORS, cors: {}}")+","+filtered("b", "HTTP", "{type: ExternalAuth}")+","+filtered("c", "UDP", auth("name: auth")), ""),
			partly + " | .web | .a A=UnsupportedValue P=Invalid | .b A=InvalidListenerFilter P=Invalid | .c A=InvalidListenerFilter P=Invalid"},
		{"a set from another namespace", gateway(web, "") + "ListenerSet/b/s: {spec: {parentRef: {name: g, namespace: a}, listeners: [" + web + "]}}",
			"g+0 | .web | s A=NotAllowed P=NotAllowed"},
		{"a set without a Gateway", set("s", 2020, web) + "ListenerSet/a/t: {spec: {parentRef: {kind: ListenerSet, name: s}}}",
			"s A=ParentNotAccepted P=ParentNotProgrammed | t A=Invalid P=ParentNotProgrammed"},
	} {
		if got := compile(t, false, listener.Options{}, test.objects).String(); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.name, got, test.want)
		}
	}
}

func TestOwnership(t *testing.T) {
	options := listener.Options{Controller: "example.com/ours", Features: []string{"A"}}
	for spec, want := range map[string]string{
		"controllerName: example.com/ours":  "g+1 | .web | s | .a; class [] [{A}]",
		"controllerName: example.com/other": "",
		"controllerName: example.com/ours, parametersRef: {kind: Secret, namespace: a, name: cert}": "g+1 | .web | s | .a; class [] [{A}]",
		"controllerName: example.com/ours, parametersRef: {kind: Secret, namespace: b, name: cert}": "g+0 A=InvalidParameters P=Invalid | .web P=Invalid | " +
			"s A=ParentNotAccepted P=ParentNotProgrammed; class [Accepted=False/InvalidParameters] [{A}]",
	} {
		class := "GatewayClass/c: {spec: {" + spec + "}}\n"
		r := compile(t, false, options, class+gateway(web, "")+set("s", 2020, on("a", "TCP", 1, "")))
		got := r.String()
		if s, ok := r.stage.ClassStatus(r.reader, stagetest.Objects(t, class)[0].(*api.GatewayClass)).(*api.GatewayClassStatus); ok {
			got += fmt.Sprint("; class ", stagetest.Unusual(s.Conditions), s.SupportedFeatures)
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", spec, got, want)
		}
	}
}

func TestAddresses(t *testing.T) {
	offered := []api.Address{{Value: "2001:db8::1"}, {Value: "192.0.2.1", Routability: new("Cluster")}, {Value: "192.0.2.1"}, {Type: "Hostname", Value: "a.test"}, {}}
	const all = "AddressesAssigned=True/AddressesAssigned"
	for _, test := range []struct {
		requests string
		fault    status.Reason
		want     string
	}{
		{"", "", "[2001:db8::1 192.0.2.1 a.test] g+1 " + all + " | .web | s | .a"},
		{"{}, {value: '2001:db8:0::1'}", "", "[2001:db8::1 192.0.2.1] g+1 " + all + " | .web | s | .a"},
		{"{}, {routability: Cluster}, {}", "", "[2001:db8::1 192.0.2.1] g+1 AddressesAssigned=PartiallyAssigned | .web | s | .a"},
		{"{routability: Public}", "", "[] g+1 P=AddressNotAssigned AddressesAssigned=NotAssigned | .web | s P=ParentNotProgrammed | .a"},
		{"{type: Hostname}", status.AddressNotUsable, "[a.test] g+1 P=AddressNotUsable " + all + " | .web | s P=ParentNotProgrammed | .a"},
		{"{type: Hostname}", status.UnsupportedAddress, "[a.test] g+0 A=UnsupportedAddress P=Invalid " + all + " | .web P=Invalid | s A=ParentNotAccepted P=ParentNotProgrammed"},
	} {
		assign := func(*api.Gateway) ([]api.Address, *status.Fault) {
			if test.fault != "" {
				return offered, &status.Fault{Reason: test.fault}
			}
			return offered, nil
		}
		r := compile(t, false, listener.Options{Addresses: assign}, gateway(web, "addresses: ["+test.requests+"]")+set("s", 2020, on("a", "TCP", 1, "")))
		var values []string
		for _, a := range r.parents[0].Addresses {
			values = append(values, a.Value)
		}
		if got := fmt.Sprint(values, r); got != test.want {
			t.Errorf("[%s] %s:\n got %s\nwant %s", test.requests, test.fault, got, test.want)
		}
	}
}

func TestListeners(t *testing.T) {
	const kinds = "{name: k, protocol: HTTP, port: 5, allowedRoutes: {kinds: [{kind: GRPCRoute}, {kind: GRPCRoute}, {group: x, kind: HTTPRoute}]}}"
	const passthrough = "{name: p, protocol: TLS, port: 6, hostname: A.test, tls: {mode: Passthrough}}"
	listeners := []string{on("a", "HTTPS", 1, ""), on("b", "HTTPS", 2, ""), on("c", "HTTPS", 3, ""), on("d", "TLS", 4, ""), kinds, passthrough, on("t", "TCP", 6, "x")}
	var got []string
	for _, l := range compile(t, false, listener.Options{}, gateway(strings.Join(listeners, ","), checkClients)).parents[0].Listeners {
		text := fmt.Sprintf("%s %q %v passes %v holds %v", l.Spec.Name, l.Hostname, l.Kinds, l.Passthrough(), l.HoldsHostname())
		if l.TLS != nil {
			text += fmt.Sprint(" ", len(l.TLS.Certificates), l.TLS.NextProtos, l.TLS.ClientAuth, l.TLS.MinVersion == tls.VersionTLS12)
		}
		got = append(got, text)
	}
	want := []string{
		`a "" [HTTPRoute GRPCRoute] passes false holds true 1 [h2 http/1.1] RequestClientCert true`,
		`b "" [HTTPRoute GRPCRoute] passes false holds true 1 [h2 http/1.1] NoClientCert true`,
		`c "" [HTTPRoute GRPCRoute] passes false holds true 1 [h2 http/1.1] RequireAndVerifyClientCert true`,
		`d "" [TLSRoute] passes false holds true 1 [] NoClientCert true`,
		`k "" [GRPCRoute] passes false holds true`,
		`p "a.test" [TLSRoute] passes true holds false`,
		`t "" [TCPRoute] passes false holds false`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestWhyUnserved(t *testing.T) {
	r := compile(t, false, listener.Options{}, gateway(web+","+on("u", "UDP", 1, ""), "")+
		set("s", 2020, on("a", "HTTP", 80, ""), on("b", "HTTP", 80, "x"), on("c", "TCP", 80, ""), on("d", "UDP", 1, ""))+
		set("t", 2021, on("e", "HTTP", 80, "x"))+
		"ListenerSet/b/u: {spec: {parentRef: {name: g, namespace: a}, listeners: ["+web+"]}}")
	for query, want := range map[string]string{
		"80 y": "a without a hostname, c speaks HTTP, web admit namespace b",
		"80 x": "a without a hostname, c speaks HTTP, e listener for x, web admit namespace b",
		"1 y":  "d another UDP listener",
	} {
		var port int
		var host string
		_, _ = fmt.Sscan(query, &port, &host)
		var got []string
		for _, p := range r.parents {
			got = append(got, p.WhyUnserved(port, host)...)
		}
		if !slices.EqualFunc(got, strings.Split(want, ", "), func(sentence, want string) bool {
			name, end, _ := strings.Cut(want, " ")
			return strings.HasPrefix(sentence, "listener "+name+" of ") && strings.HasSuffix(sentence, end)
		}) {
			t.Errorf("%s: got %q, want %s", query, got, want)
		}
	}
	if rejected := compile(t, false, listener.Options{}, gateway(on("a", "SCTP", 1, ""), "")); rejected.parents[0].TakesTraffic() || !r.parents[2].TakesTraffic() {
		t.Error("a Gateway that is not accepted takes traffic, or such a set gives up its hostnames")
	}
}

func TestAssumedGateway(t *testing.T) {
	const exists = "Gateway/a/g " + listener.AssumedGateway
	for _, test := range []struct{ objects, want, notes string }{
		{"HTTPRoute/a/r: {spec: {parentRefs: [{name: other}, {kind: ListenerSet, name: g}]}}", "", ""},
		{"HTTPRoute/a/r: {spec: {parentRefs: [{name: g, port: 7}]}}", "g+0 | .http | .https", exists},
		{"ListenerSet/b/s: {spec: {parentRef: {name: g, namespace: a}, listeners: [" + on("a", "TCP", 80, "") + "]}}", "g+1 | .http | .https | s | .a", exists},
		{
			"TLSRoute/a/r: {spec: {parentRefs: [{name: g}], hostnames: ['*.x', wildcard.x, a.x]}}\nUDPRoute/a/r: {spec: {parentRefs: [{name: g, port: 53}]}}",
			"g+0 | .http | .https | .tls-443-a.x | .tls-443-wildcard.x | .udp-53",
			exists + "; Gateway/a/g has a TLS listener on port 443; Gateway/a/g has a TLS listener on port 443; Gateway/a/g has a UDP listener on port 53",
		},
	} {
		r := compile(t, true, listener.Options{}, test.objects)
		if got, notes := r.String(), strings.Join(stagetest.Notes(r.reader), "; "); got != test.want || notes != test.notes {
			t.Errorf("%s:\n got %s (%s)\nwant %s (%s)", test.objects, got, notes, test.want, test.notes)
		}
	}
}

func ExampleStage_Gateway() {
	engine := new(incr.Engine)
	objects := store.New(engine, false)
	edge := &api.Gateway{Metadata: api.ObjectMeta{Namespace: "infra", Name: "edge"}}
	edge.Spec.Listeners = []api.Listener{{Name: "web", Protocol: "HTTP", Port: 80}, {Name: "raw", Protocol: "TCP", Port: 80}}
	objects.Objects.Set(edge.Key(), edge)

	parent := listener.NewStage(engine, objects, new(resolve.Stage), listener.Options{}).Gateway(new(objects.Reader(nil)), edge.Key())
	fmt.Println(parent.Listeners[0].NotAccepted())
	// Output: port 80 has another listener that speaks TCP
}
