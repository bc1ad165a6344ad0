package route_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/routekit/routekit/route/api"
)

// A world draws objects of every kind from so few names, ports and hosts that
// they keep referring to and colliding with each other.
type world struct {
	*rand.Rand
	t    testing.TB
	cert identity
}

func (w world) one(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w world) some(most int, draw func(i int) string) string {
	var list []string
	for i := range 1 + w.IntN(most) {
		list = append(list, draw(i))
	}
	return strings.Join(list, ", ")
}

func (w world) namespace() string { return w.one("default", "default", "default", "team") }

func (w world) meta(names ...string) string {
	return fmt.Sprintf("name: %s, namespace: %s, generation: %d, %s %s", w.one(names...), w.namespace(), 1+w.IntN(2),
		w.one("", `creationTimestamp: "2020-01-01T00:00:00Z",`, `creationTimestamp: "2021-01-01T00:00:00Z",`),
		w.one("", "", "", `annotations: {ingress.kubernetes.io/force-ssl-redirect: "true"}`))
}

func (w world) host() string {
	return w.one("a.example.com", "b.example.com", `"*.example.com"`, "a.example.org")
}

func (w world) namespaces() string {
	return w.one("{from: All}", "{from: All}", "{from: Same}", "{from: Selector, selector: {matchLabels: {open: a}}}")
}

func (w world) listeners() string {
	const cert = "tls: {certificateRefs: [{name: cert, namespace: default}]}"
	choices := []string{
		"name: a, port: 80, protocol: HTTP" + w.listenerFilters(),
		`name: b, port: 80, protocol: HTTP, hostname: "*.example.com"`,
		"name: c, port: 443, protocol: HTTPS, " + cert + w.listenerFilters(),
		"name: d, port: 443, protocol: TLS, hostname: a.example.com, " + w.one("tls: {mode: Passthrough}", "tls: {mode: Terminate, certificateRefs: [{name: cert}]}"),
		"name: e, protocol: TCP, port: " + w.one("80", "53", "53"),
		"name: f, port: 53, protocol: UDP",
	}
	order := w.Perm(len(choices))
	return w.some(5, func(i int) string {
		return fmt.Sprintf("{%s, allowedRoutes: {namespaces: %s, %s}}", choices[order[i]], w.namespaces(), w.one("", "", "", "kinds: [{kind: GRPCRoute}]"))
	})
}

func (w world) listenerFilters() string {
	if w.IntN(3) > 0 {
		return ""
	}
	return ", filters: {requests: [" + w.some(2, func(int) string {
		auth := "{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: " + w.backend() + ", http: {allowedHeaders: [%s]}}}"
		return w.one(fmt.Sprintf(auth, "a"), fmt.Sprintf(auth, "b"), fmt.Sprintf(auth, "c"), fmt.Sprintf(auth, "no name"),
			"{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: d}}",
			"{type: ExtensionRef, extensionRef: {group: example.com, kind: Unknown, name: d}}")
	}) + "]}"
}

func (w world) authority() string {
	return w.one(`{group: "", kind: ConfigMap, name: ca}`, "{group: certificates.k8s.io, kind: ClusterTrustBundle, name: ca}")
}

func (w world) backend() string {
	if w.IntN(4) == 0 {
		return "{group: gateway.networking.x-k8s.io, kind: XBackend, name: s1}"
	}
	return fmt.Sprintf("{name: %s, namespace: %s, port: 80}", w.one("s1", "s2"), w.namespace())
}

func (w world) filter() string {
	return w.one(
		"{type: RequestMirror, requestMirror: {backendRef: "+w.backend()+", fraction: {numerator: 1}}}",
		"{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: "+w.backend()+", http: {allowedResponseHeaders: [a]}}}",
		"{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: d}}",
		"{type: ExtensionRef, extensionRef: {group: example.com, kind: Unknown, name: d}}",
		"{type: URLRewrite, urlRewrite: {path: {type: ReplaceFullPath, replaceFullPath: /b}}}",
		"{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: a, value: b}]}}",
		`{type: CORS, cors: {allowOrigins: ["*"]}}`)
}

func (w world) settings() string {
	return w.one("retry: {attempts: 2}", "timeouts: {request: 1s}", "sessionPersistence: {sessionName: r}")
}

func (w world) rule(kind string) string {
	backends := "backendRefs: [" + w.some(2, func(int) string { return w.backend() }) + "]"
	switch kind {
	case "HTTPRoute":
		return fmt.Sprintf("{matches: [{path: %s}], %s}",
			w.one("{value: /}", "{value: /a}", "{type: Exact, value: /a}", `{type: RegularExpression, value: "("}`),
			w.one(backends, backends, backends+", "+w.settings(), backends+", filters: ["+w.filter()+"]", "filters: ["+w.filter()+"]"))
	case "GRPCRoute":
		return fmt.Sprintf("{matches: [%s], %s}", w.one("{}", "{method: {service: a}}", `{method: {type: RegularExpression, service: "("}}`), backends)
	case "TCPRoute", "UDPRoute":
		return fmt.Sprintf("{matches: [{sourceAddresses: [%s]}], %s}",
			w.one("{value: 192.0.2.0/24}", "{value: 192.0.2.1}", "{type: NamedAddress, value: s1.default.svc.cluster.local}"), backends)
	}
	return "{" + backends + "}"
}

func (w world) route(kind string) api.Object {
	parents := []string{
		"{name: g1, namespace: default}", "{name: g2, namespace: default, " + w.one("sectionName: a", "sectionName: b", "port: 443") + "}",
		"{kind: ListenerSet, name: l1, namespace: default}",
	}
	first := w.IntN(4) % len(parents)
	spec := "parentRefs: [" + w.some(2, func(i int) string { return parents[(first+i)%len(parents)] }) + "], " + w.one("", "useDefaultGateways: All,")
	rules := 2
	switch kind {
	case "TLSRoute":
		spec, rules = spec+" hostnames: ["+w.host()+"],", 1
	case "HTTPRoute", "GRPCRoute":
		spec += w.one("", " hostnames: ["+w.some(2, func(int) string { return w.host() })+"],", " hostnames: ["+w.host()+"],")
	}
	if w.IntN(4) == 0 {
		return build(w.t, kind, w.meta("r1", "r2", "r3"), "spec: {%s rules: [%s]}", spec, w.packedRule(kind))
	}
	return build(w.t, kind, w.meta("r1", "r2", "r3"), "spec: {%s rules: [%s]}", spec, w.some(rules, func(int) string { return w.rule(kind) }))
}

// bystanders serve calm.test, and share no name with what the world draws.
func (w world) bystanders() []api.Object {
	return []api.Object{
		build(w.t, "GatewayClass", "name: calm", "spec: {controllerName: %s}", controller),
		build(w.t, "Gateway", "name: edge, namespace: calm", "spec: {gatewayClassName: calm, listeners: [%s]}", plainListener),
		build(w.t, "Service", "name: web, namespace: calm", "spec: {ports: [{port: 80}]}"),
		build(w.t, "HTTPRoute", "name: web, namespace: calm", "spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 80}]}]}"),
	}
}

func (w world) object() api.Object {
	kind := w.one("HTTPRoute", "HTTPRoute", "HTTPRoute", "GRPCRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute",
		"Gateway", "Gateway", "ListenerSet", "GatewayClass", "Service", "Service", "Secret", "ConfigMap", "Namespace",
		"ReferenceGrant", "BackendTLSPolicy", "XBackendTrafficPolicy", "DirectResponse", "Route", "settings",
		"XBackend", "XBackend", "ClusterTrustBundle", "XTelemetryPolicy", "carrier", "carrier")
	switch t := w.t; kind {
	case "GatewayClass":
		return build(t, kind, "name: c", "spec: {controllerName: %s, %s}", w.one(controller, controller, controller, "example.com/other"),
			w.one("", "", `parametersRef: {group: "", kind: ConfigMap, name: ca, namespace: default}`))
	case "Gateway":
		return build(t, kind, w.meta("g1", "g1", "g2"), "spec: {gatewayClassName: c, listeners: [%s], allowedListeners: {namespaces: %s}, %s}",
			w.listeners(), w.namespaces(), w.one("", "defaultScope: All", "defaultScope: All", "tls: {backend: {clientCertificateRef: {name: cert}}}",
				`infrastructure: {parametersRef: {group: "", kind: ConfigMap, name: ca}}`, "addresses: [{value: 192.0.2.9}]",
				"tls: {frontend: {default: {validation: {caCertificateRefs: ["+w.authority()+"]}}}}"))
	case "ListenerSet":
		return build(t, kind, w.meta("l1", "l2"), "spec: {parentRef: {name: %s, namespace: default}, listeners: [%s]}", w.one("g1", "g2"), w.listeners())
	case "Service":
		return build(t, kind, w.meta("s1", "s2", "v1-k1"), "spec: {clusterIP: %s, ports: [{name: %s, port: %s}]}",
			w.one("192.0.2.1", "192.0.2.2"), w.one("main", "other"), w.one("80", "80", "81", "80, protocol: UDP", "80, appProtocol: kubernetes.io/wss"))
	case "Secret":
		return []identity{w.cert, w.cert, {}}[w.IntN(3)].secret("cert")
	case "ConfigMap":
		return []identity{w.cert, w.cert, {}}[w.IntN(3)].authority("ca")
	case "Namespace":
		return build(t, kind, "name: "+w.one("default", "team")+", labels: {open: "+w.one("a", "b")+"}", "spec: {}")
	case "ReferenceGrant":
		return build(t, kind, w.meta("x", "z"), `spec: {from: [{group: gateway.networking.k8s.io, kind: %s, namespace: %s}], to: [{group: "", kind: %s}]}`,
			w.one("HTTPRoute", "HTTPRoute", "GRPCRoute", "ListenerSet", "Gateway"), w.one("default", "team"), w.one("Service", "Service", "Secret"))
	case "BackendTLSPolicy":
		return build(t, kind, w.meta("p1", "p2"), `spec: {targetRefs: [{group: "", kind: Service, name: %s}], validation: {hostname: %s, caCertificateRefs: [%s]}}`,
			w.one("s1", "s2", "s1, sectionName: main"), w.one("a.test", "b.test"), w.authority())
	case "XBackendTrafficPolicy":
		return build(t, kind, w.meta("p1", "p2"), `spec: {targetRefs: [{group: "", kind: Service, name: %s}], %s}`, w.one("s1", "s2"),
			w.one("sessionPersistence: {sessionName: a}", "sessionPersistence: {sessionName: b}", "retryConstraint: {}"))
	case "XBackend":
		const pods = "type: EndpointSelector, endpointSelector: {matchLabels: {a: b}}"
		validation := "validation: {hostname: a.test, caCertificateRefs: [" + w.authority() + "]}"
		return build(t, kind, w.meta("s1"), "spec: {port: {number: 80}, %s, %s}",
			w.one(pods, pods+", sessionPersistence: {cookie: {}}", "type: ExternalHostname, externalHostname: {hostname: a.test}"),
			w.one("", "protocol: H2C", "protocol: HTTP11", "tls: {mode: ServerOnly, "+validation+"}",
				"tls: {mode: ClientAndServer, clientCertificateRef: {name: cert}, "+validation+"}"))
	case "ClusterTrustBundle":
		pem := w.one(w.cert.authority("ca").Data["ca.crt"], "")
		return &api.ClusterTrustBundle{Metadata: api.ObjectMeta{Name: "ca"}, Spec: api.ClusterTrustBundleSpec{TrustBundle: pem}}
	case "XTelemetryPolicy":
		return &api.XTelemetryPolicy{Metadata: api.ObjectMeta{Namespace: "default", Name: "t"}, Spec: api.TelemetryPolicySpec{
			TargetRefs: []api.TargetRef{{Group: api.GroupGateway, Kind: "Gateway", Name: w.one("g1", "g2")}},
		}}
	case "DirectResponse":
		return build(t, kind, w.meta("d"), "spec: {status: %s}", w.one("200", "410"))
	case "Route":
		return build(t, kind, w.meta("k1", "v1-k1"), "spec: {traffic: [{tag: %s, revisionName: %s, percent: 100}]}", w.one("v1", "v2"), w.one("s1", "s2"))
	case "carrier":
		return w.carrier()
	case "settings":
		return build(t, "ConfigMap", "name: config-gateway, namespace: knative-serving", `data: {local-gateways: "- {class: c, gateway: default/%s}"}`, w.one("g1", "g2"))
	}
	return w.route(kind)
}
