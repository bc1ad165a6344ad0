# A default Gateway acts as one more parentRef, without a sectionName or a port.
level: spec
feature: default-gateway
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
    - {name: alt, port: 8080, protocol: HTTP}
    - {name: db, port: 5432, protocol: TCP}
    defaultScope: All
    allowedListeners: {namespaces: {from: Same}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: {name: extra}
  spec:
    parentRef: {name: edge}
    listeners: [{name: extra, port: 9090, protocol: HTTP}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: narrow}
  spec:
    parentRefs: [{name: edge, sectionName: http}]
    hostnames: [narrow.example.com]
    useDefaultGateways: All
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: astray}
  spec:
    parentRefs: [{name: edge, sectionName: nope}]
    hostnames: [astray.example.com]
    useDefaultGateways: All
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: rpc}
  spec:
    hostnames: [rpc.example.com]
    useDefaultGateways: All
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: TCPRoute
  metadata: {name: db}
  spec:
    useDefaultGateways: All
    rules: [{backendRefs: [{name: web, port: 80}]}]
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
tests:
- name: naming one listener does not narrow the claim
  request: {url: "http://narrow.example.com:8080/"}
  expect: {backend: "default/web:80"}
- name: a route that is named and claimed on one listener counts once
  object: Gateway/default/edge
  listener: http
  expect: {attachedRoutes: 3}
- name: a parentRef that matches no listener does not undo the claim
  request: {url: "http://astray.example.com/"}
  expect: {backend: "default/web:80"}
- name: that parentRef is still refused
  object: HTTPRoute/default/astray
  expect: {conditions: {Accepted: False/NoMatchingParent}}
- name: a claim does not reach the listeners of the Gateway's sets
  request: {url: "http://narrow.example.com:9090/"}
  expect: {status: 404}
- name: a GRPCRoute can be claimed
  request: {url: "http://rpc.example.com/a.B/C", method: POST, headers: {Content-Type: application/grpc}}
  expect: {backend: "default/web:80"}
- name: a TCPRoute can be claimed
  connection: {protocol: TCP, port: 5432}
  expect: {backend: "default/web:80"}
