# Retries (GEP-3440) and timeouts (GEP-3139) change neither matching nor status.
level: proposal
feature: grpc-retry-timeout
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: policies}
  spec:
    parentRefs: [{name: edge}]
    rules:
    - matches: [{method: {service: t.Retry}}]
      backendRefs: [{name: web, port: 80}]
      retry: {reasons: [UNAVAILABLE, deadline-exceeded], attempts: 2, backoff: "50ms"}
    - matches: [{method: {service: t.Timeouts}}]
      backendRefs: [{name: web, port: 80}]
      timeouts: {maxStreamDuration: "30s", strictEnforcement: Deny}
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
tests:
- name: a rule with retry reasons in both spellings serves
  request: {url: "http://example.com/t.Retry/Call", method: POST, headers: {Content-Type: application/grpc}}
  expect: {backend: "default/web:80"}
- name: a rule with timeouts serves
  request: {url: "http://example.com/t.Timeouts/Call", method: POST, headers: {Content-Type: application/grpc}}
  expect: {backend: "default/web:80"}
- name: the route is accepted whole
  object: GRPCRoute/default/policies
  expect: {conditions: {Accepted: "True", PartiallyInvalid: null}}
