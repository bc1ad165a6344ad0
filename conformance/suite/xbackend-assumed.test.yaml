# What is taken for granted around an XBackend in a part of a cluster.
level: choice
feature: assumption
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: http, port: 80, protocol: HTTP}
- apiVersion: gateway.networking.x-k8s.io/v1alpha1
  kind: XBackend
  metadata: {name: secure}
  spec:
    type: EndpointSelector
    endpointSelector: {matchLabels: {app: web}}
    port: {number: 8080}
    tls: {mode: ServerOnly, validation: {hostname: example.com, caCertificateRefs: [{group: certificates.k8s.io, kind: ClusterTrustBundle, name: ca}]}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: secure}
  spec:
    parentRefs: [{name: edge, sectionName: http}]
    hostnames: [secure.example.com]
    rules:
    - backendRefs: [{group: gateway.networking.x-k8s.io, kind: XBackend, name: secure}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: missing}
  spec:
    parentRefs: [{name: edge, sectionName: http}]
    hostnames: [missing.example.com]
    rules:
    - backendRefs: [{group: gateway.networking.x-k8s.io, kind: XBackend, name: missing}]
tests:
- name: a missing XBackend is assumed
  object: HTTPRoute/default/missing
  expect: {conditions: {ResolvedRefs: "True"}}
- name: the missing trust bundle of an XBackend is assumed
  object: XBackend/default/secure
  expect: {conditions: {Accepted: "True", ResolvedRefs: "True"}}
