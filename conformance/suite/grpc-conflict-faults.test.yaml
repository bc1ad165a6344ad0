# Which empty or broken routes keep their hostnames from a route of the other kind.
level: choice
feature: grpc
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: http, port: 80, protocol: HTTP}
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: empty, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [empty.example.com]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: after-empty, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [empty.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: dropped, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [dropped.example.com]
    rules: [{matches: [{path: {type: RegularExpression, value: "("}}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: after-dropped, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [dropped.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: failing, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [failing.example.com]
    rules:
    - filters: [{type: URLRewrite, urlRewrite: {hostname: example.net}}]
      backendRefs: [{name: web, port: 80, filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: after-failing, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [failing.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: unresolved, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [unresolved.example.com]
    rules: [{backendRefs: [{name: missing, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: after-unresolved, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [unresolved.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
tests:
- name: a GRPCRoute without rules is accepted
  object: GRPCRoute/default/empty
  expect: {conditions: {Accepted: "True"}}
- name: an accepted route without rules displaces a newer one
  object: HTTPRoute/default/after-empty
  expect: {conditions: {Accepted: "False"}}
- name: a GRPCRoute without rules takes no call
  request: {url: "http://empty.example.com/a.B/C", method: POST, headers: {Content-Type: application/grpc}}
  expect: {grpcStatus: 12}
- name: a route with a missing backend displaces a newer one
  object: GRPCRoute/default/after-unresolved
  expect: {conditions: {Accepted: "False"}}
- name: a route whose rules are all dropped displaces no other
  request: {url: "http://dropped.example.com/a.B/C", method: POST, headers: {Content-Type: application/grpc}}
  expect: {backend: "default/web:80"}
- name: a rule's rewrite is incompatible with its backend's redirect
  object: HTTPRoute/default/failing
  expect: {conditions: {Accepted: False/IncompatibleFilters}}
- name: a route whose rules all answer 500 displaces a newer one
  object: GRPCRoute/default/after-failing
  expect: {conditions: {Accepted: False/HostnameConflict}}
- name: its traffic does not fall to the newer route
  request: {url: "http://failing.example.com/a.B/C", method: POST, headers: {Content-Type: application/grpc}}
  expect: {grpcStatus: 14}
- name: neither a failing nor a displaced route is counted
  object: Gateway/default/edge
  listener: http
  expect: {attachedRoutes: 3}
