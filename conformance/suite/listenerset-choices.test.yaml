# Conflicts inside a set, and sets whose Gateway is broken.
level: choice
feature: listenerset
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners: [{name: main, port: 80, protocol: HTTP}]
    allowedListeners: {namespaces: {from: Same}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: broken}
  spec:
    gatewayClassName: example
    listeners: [{name: odd, port: 81, protocol: example.net/pigeon}]
    allowedListeners: {namespaces: {from: Same}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: {name: torn}
  spec:
    parentRef: {name: edge}
    listeners:
    - {name: web, port: 8000, protocol: HTTP}
    - {name: raw, port: 8000, protocol: TCP}
- apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: {name: loser}
  spec:
    parentRef: {name: edge}
    listeners:
    - {name: raw, port: 80, protocol: TCP}
    - {name: web, port: 80, protocol: HTTP, hostname: set.example.com}
- apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: {name: stranded}
  spec: {parentRef: {name: broken}, listeners: [{name: web, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: web}
  spec:
    parentRefs: [{kind: ListenerSet, name: loser, sectionName: web}]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
tests:
- name: inside a set the first of two conflicting listeners does not win
  object: ListenerSet/default/torn
  listener: web
  expect: {conditions: {Conflicted: True/ProtocolConflict}}
- name: inside a set the second of two conflicting listeners does not win
  object: ListenerSet/default/torn
  listener: raw
  expect: {conditions: {Conflicted: True/ProtocolConflict}}
- name: a listener that lost to the Gateway does not conflict with its sibling
  object: ListenerSet/default/loser
  listener: web
  expect: {conditions: {Accepted: "True"}}
- name: that sibling serves
  request: {url: "http://set.example.com/", gateway: default/edge}
  expect: {backend: "default/web:80"}
- name: a set is not accepted unless its Gateway is
  object: ListenerSet/default/stranded
  expect: {conditions: {Accepted: False/ParentNotAccepted}}
