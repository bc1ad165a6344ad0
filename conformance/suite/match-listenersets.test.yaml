# Two ListenerSets that want one host.
level: choice
feature: listenerset
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP, hostname: main.example.com}]
    allowedListeners: {namespaces: {from: Same}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: {name: zz, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec: {parentRef: {name: edge}, listeners: [{name: web, port: 80, protocol: HTTP, hostname: team.example.com}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: {name: aa, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec: {parentRef: {name: edge}, listeners: [{name: web, port: 80, protocol: HTTP, hostname: team.example.com}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: {name: outsider, namespace: other}
  spec:
    parentRef: {name: edge, namespace: default}
    listeners: [{name: web, port: 80, protocol: HTTP, hostname: out.example.com}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: older}
  spec: {parentRefs: [{kind: ListenerSet, name: zz}], rules: [{backendRefs: [{name: older, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: newer}
  spec: {parentRefs: [{kind: ListenerSet, name: aa}], rules: [{backendRefs: [{name: newer, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: direct}
  spec:
    parentRefs: [{name: edge}]
    rules: [{matches: [{path: {type: PathPrefix, value: /direct}}], backendRefs: [{name: direct, port: 80}]}]
tests:
- name: the older set keeps a contested host
  request: {url: "http://team.example.com/"}
  expect: {backend: "default/older:80"}
- name: and stays accepted
  object: ListenerSet/default/zz
  listener: web
  expect: {conditions: {Accepted: "True"}, attachedRoutes: 1}
- name: the newer is conflicted
  object: ListenerSet/default/aa
  listener: web
  expect: {conditions: {Conflicted: True/HostnameConflict}}
- name: a Gateway's routes stay off its sets
  request: {url: "http://team.example.com/direct"}
  expect: {backend: "default/older:80"}
- name: a set from a namespace that is not allowed
  object: ListenerSet/other/outsider
  expect: {conditions: {Accepted: False/NotAllowed}}
