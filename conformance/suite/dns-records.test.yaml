# Record types, merging and ownership.
level: proposal
feature: dns
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}]
    addresses: [{value: "192.0.2.9"}]
  status: {addresses: [{value: "192.0.2.1"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: wished}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP}]
    addresses: [{value: "192.0.2.2"}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: balancer}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
  status: {addresses: [{type: Hostname, value: lb.example.net}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: pending}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: status}
  spec: {parentRefs: [{name: edge}], hostnames: [status.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: wished}
  spec: {parentRefs: [{name: wished}], hostnames: [wished.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: balancer}
  spec: {parentRefs: [{name: balancer}], hostnames: [balancer.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: pending}
  spec: {parentRefs: [{name: pending}], hostnames: [pending.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: parents}
  spec:
    parentRefs: [{name: wished}, {name: edge}]
    hostnames: [parents.test]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: list
    annotations: {external-dns.kubernetes.io/target: " 203.0.113.2,, 2001:db8::1 ,203.0.113.1,203.0.113.2,"}
  spec: {parentRefs: [{name: edge}], hostnames: [list.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: prefixes
    annotations:
      external-dns.kubernetes.io/target: "203.0.113.1"
      external-dns.alpha.kubernetes.io/target: "203.0.113.2"
  spec: {parentRefs: [{name: edge}], hostnames: [prefixes.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: mixed, annotations: {external-dns.kubernetes.io/target: "cdn.example.net,203.0.113.1"}}
  spec: {parentRefs: [{name: edge}], hostnames: [mixed.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: a-newer
    creationTimestamp: "2021-01-01T00:00:00Z"
    annotations: {external-dns.kubernetes.io/target: a.example.net}
  spec: {parentRefs: [{name: edge}], hostnames: [alias.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: z-older
    creationTimestamp: "2020-01-01T00:00:00Z"
    annotations: {external-dns.kubernetes.io/target: "z.example.net,b.example.net"}
  spec: {parentRefs: [{name: edge}], hostnames: [alias.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: owner
    creationTimestamp: "2020-01-01T00:00:00Z"
    annotations: {external-dns.kubernetes.io/target: "203.0.113.2"}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [shared.test, owned.test]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: sibling
    creationTimestamp: "2021-01-01T00:00:00Z"
    annotations: {external-dns.kubernetes.io/target: "203.0.113.1"}
  spec: {parentRefs: [{name: edge}], hostnames: [shared.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: plain-owner, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec: {parentRefs: [{name: edge}], hostnames: [plain.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: intruder
    namespace: team
    creationTimestamp: "2021-01-01T00:00:00Z"
    annotations: {external-dns.kubernetes.io/target: "198.51.100.66"}
  spec:
    parentRefs: [{name: edge, namespace: default}]
    hostnames: [plain.test, own.test]
    rules: [{backendRefs: [{name: web, port: 80}]}]
tests:
- name: status addresses come before the spec's
  dns: status.test
  expect: {records: {A: ["192.0.2.1"]}}
- name: without status the spec's addresses are used
  dns: wished.test
  expect: {records: {A: ["192.0.2.2"]}}
- name: a hostname address gives a CNAME
  dns: balancer.test
  expect: {records: {CNAME: [lb.example.net]}}
- name: a Gateway without addresses gives no record
  dns: pending.test
  expect: {records: {}}
- name: the targets of several parents are merged and sorted
  dns: parents.test
  expect: {records: {A: ["192.0.2.1", "192.0.2.2"]}}
- name: a list loses spaces, empty items and repeats, and splits by family
  dns: list.test
  expect: {records: {A: ["203.0.113.1", "203.0.113.2"], AAAA: ["2001:db8::1"]}}
- name: the newer prefix beats the older
  dns: prefixes.test
  expect: {records: {A: ["203.0.113.1"]}}
- name: addresses displace a CNAME
  dns: mixed.test
  expect: {records: {A: ["203.0.113.1"]}}
- name: of several CNAMEs the oldest route's first stays
  dns: alias.test
  expect: {records: {CNAME: [z.example.net]}}
- name: routes of one namespace merge their targets
  dns: shared.test
  expect: {records: {A: ["203.0.113.1", "203.0.113.2"]}}
- name: merging is by name, not by route
  dns: owned.test
  expect: {records: {A: ["203.0.113.2"]}}
- name: another namespace's target is ignored for an owned name
  dns: plain.test
  expect: {records: {A: ["192.0.2.1"]}}
- name: that target still holds for the namespace's own name
  dns: own.test
  expect: {records: {A: ["198.51.100.66"]}}
- name: a name without a route has no records
  dns: unknown.test
  expect: {records: {}}
