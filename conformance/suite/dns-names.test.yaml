# Which names a route publishes.
level: proposal
feature: dns
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: wild, port: 80, protocol: HTTP, hostname: "*.example.com"}
    - {name: exact, port: 81, protocol: HTTP, hostname: app.example.org}
    - {name: any, port: 82, protocol: HTTP}
    - {name: tls, port: 443, protocol: TLS, tls: {mode: Passthrough}}
    - {name: tcp, port: 5432, protocol: TCP}
    - {name: udp, port: 53, protocol: UDP}
  status: {addresses: [{value: "192.0.2.1"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: hidden, annotations: {external-dns.kubernetes.io/controller: other}}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
  status: {addresses: [{value: "192.0.2.2"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: spec, annotations: {external-dns.kubernetes.io/hostname: "extra.example.com, extra.example.net"}}
  spec:
    parentRefs: [{name: edge, sectionName: wild}]
    hostnames: [a.example.com, "*.west.example.com", a.example.net]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: narrowed}
  spec:
    parentRefs: [{name: edge, sectionName: exact}]
    hostnames: ["*.example.org"]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: hostless}
  spec: {parentRefs: [{name: edge, sectionName: wild}], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: annotated, annotations: {external-dns.kubernetes.io/hostname: beside.example.com}}
  spec: {parentRefs: [{name: edge, sectionName: wild}], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: annotation-only
    annotations:
      external-dns.kubernetes.io/hostname: note.one.test
      external-dns.kubernetes.io/gateway-hostname-source: annotation-only
  spec:
    parentRefs: [{name: edge, sectionName: any}]
    hostnames: [spec.one.test]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: defined-only
    annotations:
      external-dns.kubernetes.io/hostname: note.two.test
      external-dns.kubernetes.io/gateway-hostname-source: defined-hosts-only
  spec:
    parentRefs: [{name: edge, sectionName: any}]
    hostnames: [spec.two.test]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: ours, annotations: {external-dns.kubernetes.io/controller: dns-controller}}
  spec:
    parentRefs: [{name: edge, sectionName: any}]
    hostnames: [ours.test]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: theirs, annotations: {external-dns.kubernetes.io/controller: other}}
  spec:
    parentRefs: [{name: edge, sectionName: any}]
    hostnames: [theirs.test]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: behind-hidden}
  spec: {parentRefs: [{name: hidden}], hostnames: [hidden.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: stale}
  spec:
    parentRefs: [{name: edge, sectionName: nope}]
    hostnames: [stale.test]
    rules: [{backendRefs: [{name: web, port: 80}]}]
  status:
    parents:
    - parentRef: {name: edge}
      controllerName: example.com/gateway
      conditions:
      - {type: Accepted, status: "True", reason: Accepted, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: grpc}
  spec:
    parentRefs: [{name: edge, sectionName: any}]
    hostnames: [grpc.test]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: TLSRoute
  metadata: {name: tls}
  spec:
    parentRefs: [{name: edge, sectionName: tls}]
    hostnames: [tls.test]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: TCPRoute
  metadata: {name: tcp, annotations: {external-dns.kubernetes.io/hostname: tcp.test}}
  spec: {parentRefs: [{name: edge, sectionName: tcp}], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: UDPRoute
  metadata: {name: udp, annotations: {external-dns.alpha.kubernetes.io/hostname: udp.test}}
  spec: {parentRefs: [{name: edge, sectionName: udp}], rules: [{backendRefs: [{name: web, port: 80}]}]}
tests:
- name: a hostname of the spec is published
  dns: a.example.com
  expect: {records: {A: ["192.0.2.1"]}}
- name: a wildcard is published as a wildcard
  dns: "*.west.example.com"
  expect: {records: {A: ["192.0.2.1"]}}
- name: a hostname outside the listener's is not published
  dns: a.example.net
  expect: {records: {}}
- name: the hostname annotation adds names
  dns: extra.example.com
  expect: {records: {A: ["192.0.2.1"]}}
- name: an annotated name outside the listener's is not published
  dns: extra.example.net
  expect: {records: {}}
- name: a wildcard is narrowed to its listener's hostname
  dns: app.example.org
  expect: {records: {A: ["192.0.2.1"]}}
- name: the wider wildcard is not published
  dns: "*.example.org"
  expect: {records: {}}
- name: a route without hostnames publishes its listener's
  dns: "*.example.com"
  expect: {records: {A: ["192.0.2.1"]}}
- name: a route without hostnames publishes its annotation
  dns: beside.example.com
  expect: {records: {A: ["192.0.2.1"]}}
- name: annotation-only takes the annotation
  dns: note.one.test
  expect: {records: {A: ["192.0.2.1"]}}
- name: annotation-only leaves out the spec
  dns: spec.one.test
  expect: {records: {}}
- name: defined-hosts-only takes the spec
  dns: spec.two.test
  expect: {records: {A: ["192.0.2.1"]}}
- name: defined-hosts-only leaves out the annotation
  dns: note.two.test
  expect: {records: {}}
- name: the controller dns-controller is ours
  dns: ours.test
  expect: {records: {A: ["192.0.2.1"]}}
- name: another controller hides a route
  dns: theirs.test
  expect: {records: {}}
- name: another controller hides a Gateway
  dns: hidden.test
  expect: {records: {}}
- name: stale status publishes nothing
  dns: stale.test
  expect: {records: {}}
- name: a GRPCRoute publishes its hostnames
  dns: grpc.test
  expect: {records: {A: ["192.0.2.1"]}}
- name: a TLSRoute publishes its hostnames
  dns: tls.test
  expect: {records: {A: ["192.0.2.1"]}}
- name: a TCPRoute publishes its annotation
  dns: tcp.test
  expect: {records: {A: ["192.0.2.1"]}}
- name: a UDPRoute publishes its annotation, under the older prefix too
  dns: udp.test
  expect: {records: {A: ["192.0.2.1"]}}
