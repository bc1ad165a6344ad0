# Each strategy, with and without a target on the route (203.0.113.1) and on the Gateway (198.51.100.1). The Gateways'
# address is 192.0.2.1.
level: proposal
feature: dns
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: targeted, annotations: {external-dns.kubernetes.io/target: "198.51.100.1"}}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP, hostname: "*.targeted.example.com"}]
  status: {addresses: [{value: "192.0.2.1"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: bare}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP, hostname: "*.bare.example.com"}]}
  status: {addresses: [{value: "192.0.2.1"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: route-preferred-own
    annotations:
      external-dns.kubernetes.io/target-strategy: route-preferred
      external-dns.kubernetes.io/target: "203.0.113.1"
  spec:
    parentRefs: [{name: targeted}, {name: bare}]
    hostnames: [route-preferred-own.targeted.example.com, route-preferred-own.bare.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: route-preferred, annotations: {external-dns.kubernetes.io/target-strategy: route-preferred}}
  spec:
    parentRefs: [{name: targeted}, {name: bare}]
    hostnames: [route-preferred.targeted.example.com, route-preferred.bare.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: route-only-own
    annotations:
      external-dns.kubernetes.io/target-strategy: route-only
      external-dns.kubernetes.io/target: "203.0.113.1"
  spec:
    parentRefs: [{name: targeted}, {name: bare}]
    hostnames: [route-only-own.targeted.example.com, route-only-own.bare.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: route-only, annotations: {external-dns.kubernetes.io/target-strategy: route-only}}
  spec:
    parentRefs: [{name: targeted}, {name: bare}]
    hostnames: [route-only.targeted.example.com, route-only.bare.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: gateway-only-own
    annotations:
      external-dns.kubernetes.io/target-strategy: gateway-only
      external-dns.kubernetes.io/target: "203.0.113.1"
  spec:
    parentRefs: [{name: targeted}, {name: bare}]
    hostnames: [gateway-only-own.targeted.example.com, gateway-only-own.bare.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: gateway-only, annotations: {external-dns.kubernetes.io/target-strategy: gateway-only}}
  spec:
    parentRefs: [{name: targeted}, {name: bare}]
    hostnames: [gateway-only.targeted.example.com, gateway-only.bare.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: merge-own
    annotations: {external-dns.kubernetes.io/target-strategy: merge, external-dns.kubernetes.io/target: "203.0.113.1"}
  spec:
    parentRefs: [{name: targeted}, {name: bare}]
    hostnames: [merge-own.targeted.example.com, merge-own.bare.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: merge, annotations: {external-dns.kubernetes.io/target-strategy: merge}}
  spec:
    parentRefs: [{name: targeted}, {name: bare}]
    hostnames: [merge.targeted.example.com, merge.bare.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
tests:
- name: route-preferred with both targets gives the route's
  dns: route-preferred-own.targeted.example.com
  expect: {records: {A: ["203.0.113.1"]}}
- name: route-preferred with the route's target alone gives the route's
  dns: route-preferred-own.bare.example.com
  expect: {records: {A: ["203.0.113.1"]}}
- name: route-preferred with the Gateway's target alone gives the Gateway's
  dns: route-preferred.targeted.example.com
  expect: {records: {A: ["198.51.100.1"]}}
- name: route-preferred with no target gives the addresses
  dns: route-preferred.bare.example.com
  expect: {records: {A: ["192.0.2.1"]}}
- name: route-only with both targets gives the route's
  dns: route-only-own.targeted.example.com
  expect: {records: {A: ["203.0.113.1"]}}
- name: route-only with the route's target alone gives the route's
  dns: route-only-own.bare.example.com
  expect: {records: {A: ["203.0.113.1"]}}
- name: route-only with the Gateway's target alone gives the addresses
  dns: route-only.targeted.example.com
  expect: {records: {A: ["192.0.2.1"]}}
- name: route-only with no target gives the addresses
  dns: route-only.bare.example.com
  expect: {records: {A: ["192.0.2.1"]}}
- name: gateway-only with both targets gives the Gateway's
  dns: gateway-only-own.targeted.example.com
  expect: {records: {A: ["198.51.100.1"]}}
- name: gateway-only with the route's target alone gives the addresses
  dns: gateway-only-own.bare.example.com
  expect: {records: {A: ["192.0.2.1"]}}
- name: gateway-only with the Gateway's target alone gives the Gateway's
  dns: gateway-only.targeted.example.com
  expect: {records: {A: ["198.51.100.1"]}}
- name: gateway-only with no target gives the addresses
  dns: gateway-only.bare.example.com
  expect: {records: {A: ["192.0.2.1"]}}
- name: merge with both targets gives both
  dns: merge-own.targeted.example.com
  expect: {records: {A: ["198.51.100.1", "203.0.113.1"]}}
- name: merge with the route's target alone gives the route's
  dns: merge-own.bare.example.com
  expect: {records: {A: ["203.0.113.1"]}}
- name: merge with the Gateway's target alone gives the Gateway's
  dns: merge.targeted.example.com
  expect: {records: {A: ["198.51.100.1"]}}
- name: merge with no target gives the addresses
  dns: merge.bare.example.com
  expect: {records: {A: ["192.0.2.1"]}}
