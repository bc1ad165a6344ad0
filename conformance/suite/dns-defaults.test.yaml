# Targets and TTLs that come from a Gateway or a ListenerSet.
level: proposal
feature: dns
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata:
    name: edge
    annotations: {external-dns.kubernetes.io/target: "198.51.100.1", external-dns.kubernetes.io/ttl: "300"}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP, hostname: "*.gateway.test"}]
    allowedListeners: {namespaces: {from: Same}}
  status: {addresses: [{value: "192.0.2.1"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: bare}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP, hostname: "*.gateway.test"}]
    allowedListeners: {namespaces: {from: Same}}
  status: {addresses: [{value: "192.0.2.2"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata:
    name: annotated
    annotations: {external-dns.kubernetes.io/target: "198.51.100.2", external-dns.kubernetes.io/ttl: "2m"}
  spec: {parentRef: {name: edge}, listeners: [{name: http, port: 80, protocol: HTTP, hostname: "*.annotated.test"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: {name: silent}
  spec: {parentRef: {name: edge}, listeners: [{name: http, port: 80, protocol: HTTP, hostname: "*.silent.test"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: {name: bare}
  spec: {parentRef: {name: bare}, listeners: [{name: http, port: 80, protocol: HTTP, hostname: "*.bare.test"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: inherits}
  spec:
    parentRefs:
    - {name: edge}
    - {kind: ListenerSet, name: annotated}
    - {kind: ListenerSet, name: silent}
    - {kind: ListenerSet, name: bare}
    hostnames: [a.gateway.test, a.annotated.test, a.silent.test, a.bare.test]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: seconds, annotations: {external-dns.kubernetes.io/ttl: "30"}}
  spec:
    parentRefs: [{name: edge}, {kind: ListenerSet, name: annotated}]
    hostnames: [seconds.gateway.test, seconds.annotated.test]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: duration, annotations: {external-dns.kubernetes.io/ttl: "1h30m"}}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [duration.gateway.test]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: bad-ttl, annotations: {external-dns.kubernetes.io/ttl: soon}}
  spec: {parentRefs: [{name: edge}], hostnames: [bad.gateway.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: merge
    annotations: {external-dns.kubernetes.io/target: "203.0.113.1", external-dns.kubernetes.io/target-strategy: merge}
  spec:
    parentRefs: [{kind: ListenerSet, name: annotated}]
    hostnames: [merge.annotated.test]
    rules: [{backendRefs: [{name: web, port: 80}]}]
tests:
- name: a route takes its Gateway's target and TTL
  dns: a.gateway.test
  expect: {records: {A: ["198.51.100.1"]}, ttl: 300}
- name: a set's target and TTL come before the Gateway's
  dns: a.annotated.test
  expect: {records: {A: ["198.51.100.2"]}, ttl: 120}
- name: a set without annotations takes the Gateway's
  dns: a.silent.test
  expect: {records: {A: ["198.51.100.1"]}, ttl: 300}
- name: a set's routes fall back to the Gateway's addresses, without a TTL
  dns: a.bare.test
  expect: {records: {A: ["192.0.2.2"]}, ttl: null}
- name: a route's TTL comes before the Gateway's
  dns: seconds.gateway.test
  expect: {ttl: 30}
- name: a route's TTL comes before the set's
  dns: seconds.annotated.test
  expect: {ttl: 30}
- name: a TTL may be a duration
  dns: duration.gateway.test
  expect: {ttl: 5400}
- name: a bad TTL does not cost the record
  dns: bad.gateway.test
  expect: {records: {A: ["198.51.100.1"]}}
- name: merge joins the route's target with the set's alone
  dns: merge.annotated.test
  expect: {records: {A: ["198.51.100.2", "203.0.113.1"]}}
