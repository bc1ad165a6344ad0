# Envoy Gateway's Backend.
level: proposal
feature: envoy-gateway
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: Backend
  metadata: {name: nas}
  spec: {endpoints: [{ip: {address: 192.0.2.9, port: 8080}}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: nas}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [nas.test]
    rules:
    - backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: nas}]
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: Backend
  metadata: {name: api}
  spec: {endpoints: [{fqdn: {hostname: api.example.com, port: 443}}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: api}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [api.test]
    rules:
    - backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: api}]
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: Backend
  metadata: {name: local}
  spec: {endpoints: [{ip: {address: 127.0.0.1, port: 80}}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: local}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [local.test]
    rules:
    - backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: local}]
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: Backend
  metadata: {name: odd}
  spec: {endpoints: [{fqdn: {hostname: 192.0.2.9, port: 80}}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: odd}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [odd.test]
    rules:
    - backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: odd}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: BackendTLSPolicy
  metadata: {name: api}
  spec:
    targetRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: api}]
    validation: {hostname: api.example.com, wellKnownCACertificates: System}
tests:
- name: a reference needs no port
  request: {url: 'http://nas.test/'}
  expect: {backend: "default/nas"}
- name: it resolves
  object: HTTPRoute/default/nas
  expect: {conditions: {ResolvedRefs: "True"}}
- name: so does one to a DNS name
  object: HTTPRoute/default/api
  expect: {conditions: {ResolvedRefs: "True"}}
- name: a BackendTLSPolicy attaches to it
  object: BackendTLSPolicy/default/api
  expect: {conditions: {Accepted: "True"}}
- name: the gateway's own machine is refused
  request: {url: 'http://local.test/'}
  expect: {status: 500}
- name: that is not permitted
  object: HTTPRoute/default/local
  expect: {conditions: {ResolvedRefs: False/RefNotPermitted}}
- name: an address is no name
  object: HTTPRoute/default/odd
  expect: {conditions: {ResolvedRefs: False/InvalidAddress}}
