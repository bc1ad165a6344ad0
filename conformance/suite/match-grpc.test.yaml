# A tour of GRPCRoute matching.
level: choice
feature: grpc
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: cart}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [rpc.example.com]
    rules:
    - {matches: [{method: {service: shop.Cart}}], backendRefs: [{name: cart, port: 80}]}
    - {matches: [{method: {service: shop.Cart, method: Add}}], backendRefs: [{name: add, port: 80}]}
    - {matches: [{method: {method: Ping}}], backendRefs: [{name: ping, port: 80}]}
    - {matches: [{headers: [{name: x-canary, value: "1"}]}], backendRefs: [{name: canary, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: site, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec: {parentRefs: [{name: edge}], hostnames: [both.example.com], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: late, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec: {parentRefs: [{name: edge}], hostnames: [both.example.com], rules: [{backendRefs: [{name: rpc, port: 80}]}]}
tests:
- name: service and method
  request: {url: "http://rpc.example.com/shop.Cart/Add", headers: {Content-Type: application/grpc}, method: POST}
  expect: {backend: "default/add:80"}
- name: service alone
  request: {url: "http://rpc.example.com/shop.Cart/List", headers: {Content-Type: application/grpc}, method: POST}
  expect: {backend: "default/cart:80"}
- name: method alone
  request: {url: "http://rpc.example.com/any.Thing/Ping", headers: {Content-Type: application/grpc}, method: POST}
  expect: {backend: "default/ping:80"}
- name: a service name is whole
  request: {url: "http://rpc.example.com/shop.CartAdmin/Add", headers: {Content-Type: application/grpc}, method: POST}
  expect: {grpcStatus: 12}
- name: a header alone
  request:
    url: "http://rpc.example.com/a.B/C"
    headers: {Content-Type: application/grpc, x-canary: "1"}
    method: POST
  expect: {backend: "default/canary:80"}
- name: the newer of two kinds on one host loses
  object: GRPCRoute/default/late
  expect: {conditions: {Accepted: "False"}}
