# What attachedRoutes counts.
level: choice
feature: attachment
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: a, port: 80, protocol: HTTP, hostname: a.example.com}
    - {name: b, port: 80, protocol: HTTP, hostname: b.example.com}
    - {name: c, port: 80, protocol: HTTP, hostname: c.example.com}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: aliases}
  spec:
    parentRefs: [{name: edge, sectionName: a}]
    hostnames: [a.example.com, "*.example.com"]
    rules:
    - {matches: [{path: {type: PathPrefix, value: /one}}], backendRefs: [{name: web, port: 80}]}
    - {matches: [{path: {type: PathPrefix, value: /two}}], backendRefs: [{name: web, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: twice}
  spec:
    parentRefs: [{name: edge, sectionName: b}, {name: edge, namespace: default, sectionName: b}]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: unresolved}
  spec: {parentRefs: [{name: edge, sectionName: c}], rules: [{backendRefs: [{name: missing, port: 80}]}]}
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
tests:
- name: a route counts once, whatever its hostnames and rules
  object: Gateway/default/edge
  listener: a
  expect: {attachedRoutes: 1}
- name: a route that names a listener twice counts once
  object: Gateway/default/edge
  listener: b
  expect: {attachedRoutes: 1}
- name: a route with a missing backend is counted
  object: Gateway/default/edge
  listener: c
  expect: {attachedRoutes: 1}
