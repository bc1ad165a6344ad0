# Names that an annotation gives, and records that compete for one name.
level: proposal
feature: dns
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP, hostname: "*.example.com"}]
  status: {addresses: [{value: "192.0.2.1"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: blog, annotations: {external-dns.kubernetes.io/hostname: blog.example.com, external-dns.kubernetes.io/target: blog.cdn.example.net}}
  spec:
    parentRefs: [{name: edge}]
    rules:
    - backendRefs: [{name: web, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: old, annotations: {external-dns.kubernetes.io/set-identifier: old, external-dns.kubernetes.io/aws-weight: "10"}}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [app.example.com]
    rules:
    - backendRefs: [{name: web, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: new, annotations: {external-dns.kubernetes.io/set-identifier: new, external-dns.kubernetes.io/aws-weight: "90", external-dns.kubernetes.io/alias: "true", external-dns.kubernetes.io/target: lb.example.net}}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [app.example.com]
    rules:
    - backendRefs: [{name: web, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: shared}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP, hostname: "*.example.org", allowedRoutes: {namespaces: {from: All}}}]
  status: {addresses: [{value: "192.0.2.2"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: astray, annotations: {external-dns.kubernetes.io/hostname: astray.example.net}}
  spec: {parentRefs: [{name: shared}], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: owner, creationTimestamp: "2020-01-01T00:00:00Z", annotations: {external-dns.kubernetes.io/target: cdn.example.net}}
  spec: {parentRefs: [{name: shared}], hostnames: [shop.example.org, cart.example.org, help.example.org], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: guest, namespace: other, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec: {parentRefs: [{name: shared, namespace: default}], hostnames: [shop.example.org], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: weighted, namespace: other, creationTimestamp: "2021-01-01T00:00:00Z", annotations: {external-dns.kubernetes.io/set-identifier: mine}}
  spec: {parentRefs: [{name: shared, namespace: default}], hostnames: [cart.example.org], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: sibling, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec: {parentRefs: [{name: shared}], hostnames: [help.example.org], rules: [{backendRefs: [{name: web, port: 80}]}]}
tests:
- name: an annotated name gets its target
  dns: "blog.example.com"
  expect: {records: {CNAME: [blog.cdn.example.net]}}
- name: and its listener's wildcard does not
  dns: "*.example.com"
  expect: {records: {}}
- name: weighted records of two kinds both stay
  dns: "app.example.com"
  expect: {records: {A: ["192.0.2.1"], CNAME: [lb.example.net]}}
- name: an annotated name that no listener admits gets no record
  dns: astray.example.net
  expect: {records: {}}
- name: nor does its route fall back to the listener's wildcard
  dns: "*.example.org"
  expect: {records: {}}
- name: another namespace's route cannot displace the owner's CNAME
  dns: shop.example.org
  expect: {records: {CNAME: [cdn.example.net]}}
- name: nor can it get beside it with a set identifier
  dns: cart.example.org
  expect: {records: {CNAME: [cdn.example.net]}}
- name: the owning namespace's own addresses displace its CNAME
  dns: help.example.org
  expect: {records: {A: ["192.0.2.2"]}}
