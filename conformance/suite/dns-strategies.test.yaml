# The four target strategies.
level: proposal
feature: dns
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge, annotations: {external-dns.alpha.kubernetes.io/target: "198.51.100.1"}}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP, hostname: "*.example.com"}]}
  status: {addresses: [{value: "192.0.2.1"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: bare}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
  status: {addresses: [{value: "192.0.2.2"}, {value: "2001:db8::2"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: plain}
  spec: {parentRefs: [{name: edge}], hostnames: [plain.example.com], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: own, annotations: {external-dns.alpha.kubernetes.io/target: "203.0.113.1"}}
  spec: {parentRefs: [{name: edge}], hostnames: [own.example.com], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: cdn
    annotations:
      external-dns.alpha.kubernetes.io/target: "cdn.example.net."
      external-dns.alpha.kubernetes.io/ttl: "1m"
  spec: {parentRefs: [{name: edge}], hostnames: [cdn.example.com], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: empty, annotations: {external-dns.alpha.kubernetes.io/target: ""}}
  spec: {parentRefs: [{name: edge}], hostnames: [empty.example.com], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: unknown
    annotations:
      external-dns.alpha.kubernetes.io/target: "203.0.113.1"
      external-dns.alpha.kubernetes.io/target-strategy: nonsense
  spec:
    parentRefs: [{name: edge}]
    hostnames: [unknown.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: route-only, annotations: {external-dns.alpha.kubernetes.io/target-strategy: route-only}}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [route-only.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: gateway-only
    annotations:
      external-dns.alpha.kubernetes.io/target: "203.0.113.1"
      external-dns.alpha.kubernetes.io/target-strategy: gateway-only
  spec:
    parentRefs: [{name: edge}]
    hostnames: [gateway-only.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: merge
    annotations:
      external-dns.alpha.kubernetes.io/target: "203.0.113.1, 198.51.100.1"
      external-dns.alpha.kubernetes.io/target-strategy: merge
  spec: {parentRefs: [{name: edge}], hostnames: [merge.example.com], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: merge-none, annotations: {external-dns.alpha.kubernetes.io/target-strategy: merge}}
  spec:
    parentRefs: [{name: bare}]
    hostnames: [merge-none.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: newer-prefix, annotations: {external-dns.kubernetes.io/target: "203.0.113.2"}}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [newer-prefix.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: outside, namespace: guest}
  spec:
    parentRefs: [{name: edge, namespace: default}]
    hostnames: [outside.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
tests:
- name: without its own target a route takes the Gateway's
  dns: plain.example.com
  expect: {records: {A: ["198.51.100.1"]}}
- name: its own target comes first
  dns: own.example.com
  expect: {records: {A: ["203.0.113.1"]}}
- name: a name gives a CNAME
  dns: cdn.example.com
  expect: {records: {CNAME: [cdn.example.net]}, ttl: 60}
- name: an empty target is no target
  dns: empty.example.com
  expect: {records: {A: ["198.51.100.1"]}}
- name: an unknown strategy is route-preferred
  dns: unknown.example.com
  expect: {records: {A: ["203.0.113.1"]}}
- name: route-only skips the Gateway's annotation
  dns: route-only.example.com
  expect: {records: {A: ["192.0.2.1"]}}
- name: gateway-only skips the route's
  dns: gateway-only.example.com
  expect: {records: {A: ["198.51.100.1"]}}
- name: merge is a union
  dns: merge.example.com
  expect: {records: {A: ["198.51.100.1", "203.0.113.1"]}}
- name: every strategy falls back to addresses
  dns: merge-none.example.com
  expect: {records: {A: ["192.0.2.2"], AAAA: ["2001:db8::2"]}}
- name: the newer annotation prefix
  dns: newer-prefix.example.com
  expect: {records: {A: ["203.0.113.2"]}}
- name: a route that is not accepted gets nothing
  dns: outside.example.com
  expect: {records: {}}
