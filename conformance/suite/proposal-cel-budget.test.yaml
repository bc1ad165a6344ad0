# The budget for the CEL conditions of one route.
level: proposal
feature: cel
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- {apiVersion: v1, kind: Service, metadata: {name: hit}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: miss}, spec: {ports: [{port: 80}]}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: doubled}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [doubled.example.com]
    rules:
    - matches: [{extension: {type: CEL, value: '["a"].map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x).map(x, x + x)[0] != ""'}}]
      backendRefs: [{name: hit, port: 80}]
    - {backendRefs: [{name: miss, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: built}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [built.example.com]
    rules:
    - matches: [{extension: {type: CEL, value: 'request.path.matches(request.headers["x-pattern"])'}}]
      backendRefs: [{name: hit, port: 80}]
    - {backendRefs: [{name: miss, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: guarded}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [guarded.example.com]
    rules:
    - matches: [{extension: {type: CEL, value: 'request.path.matches(request.headers["x-pattern"])'}}]
      filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: hit, port: 80}, http: {}}}]
      backendRefs: [{name: hit, port: 80}]
    - {backendRefs: [{name: miss, port: 80}]}
tests:
- name: a condition that doubles a value again and again takes no requests
  request: {url: "http://doubled.example.com/"}
  expect: {backend: "default/miss:80"}
- name: a condition past the budget is reported
  object: HTTPRoute/default/doubled
  expect: {conditions: {Accepted: "True", PartiallyInvalid: True/UnsupportedValue}}
- name: a small pattern from the request is run
  request: {url: "http://built.example.com/a", headers: {X-Pattern: "a$"}}
  expect: {backend: "default/hit:80"}
- name: a condition that runs out of steps does not match
  request: {url: "http://built.example.com/a", headers: {X-Pattern: "(.*){1000}(.*){1000}(.*){1000}"}}
  expect: {backend: "default/miss:80"}
- name: a guard whose condition is false leaves the request to the next rule
  request: {url: "http://guarded.example.com/a", headers: {X-Pattern: b}}
  expect: {backend: "default/miss:80"}
- name: a guard that runs out of steps leaves the request to no other rule
  request: {url: "http://guarded.example.com/a", headers: {X-Pattern: "(.*){1000}(.*){1000}(.*){1000}"}}
  expect: {status: 404}
