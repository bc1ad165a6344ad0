# Parents that a route does not spell out, or that the manifests do not hold.
level: proposal
feature: dns
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    defaultScope: All
    listeners:
    - {name: com, port: 80, protocol: HTTP, hostname: "*.example.com"}
    - {name: org, port: 81, protocol: HTTP, hostname: "*.example.org"}
  status: {addresses: [{value: "192.0.2.1"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: defaulted}
  spec: {useDefaultGateways: All, hostnames: [default.example.com], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: by-port}
  spec:
    parentRefs: [{name: edge, port: 81}]
    hostnames: [port.example.com, port.example.org]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: TLSRoute
  metadata:
    name: alone
    annotations: {external-dns.kubernetes.io/target: "203.0.113.1", external-dns.kubernetes.io/hostname: extra.test}
  spec: {parentRefs: [{name: elsewhere}], hostnames: [tls.test], rules: [{backendRefs: [{name: web, port: 443}]}]}
tests:
- name: a default Gateway gives its addresses
  dns: default.example.com
  expect: {records: {A: ["192.0.2.1"]}}
- name: a parent's port picks the listener that narrows the names
  dns: port.example.org
  expect: {records: {A: ["192.0.2.1"]}}
- name: a name of a listener on another port is not published
  dns: port.example.com
  expect: {records: {}}
- name: an assumed Gateway narrows no name
  dns: extra.test
  expect: {records: {A: ["203.0.113.1"]}}
