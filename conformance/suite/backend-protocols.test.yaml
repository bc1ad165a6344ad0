# A backend is invalid if its route cannot speak the protocol of its port. Which routes can is a choice.
level: choice
feature: backend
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
    - {name: tls, port: 443, protocol: TLS, tls: {mode: Passthrough}}
    - {name: dns, port: 53, protocol: UDP}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: udp}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [udp.example.com]
    rules: [{backendRefs: [{name: web, port: 53}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: wss}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [wss.example.com]
    rules: [{backendRefs: [{name: web, port: 443}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: secured}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [secured.example.com]
    rules: [{backendRefs: [{name: secured, port: 443}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: named}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [named.example.com]
    rules: [{backendRefs: [{name: web, port: 82}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: ws}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [ws.example.com]
    rules: [{backendRefs: [{name: web, port: 81}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: TLSRoute
  metadata: {name: wss}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [wss.example.com]
    rules: [{backendRefs: [{name: web, port: 443}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: UDPRoute
  metadata: {name: tcp}
  spec:
    parentRefs: [{name: edge}]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec:
    ports:
    - {name: tcp, port: 80, protocol: TCP}
    - {name: udp, port: 53, protocol: UDP}
    - {name: ws, port: 81, appProtocol: kubernetes.io/ws}
    - {name: named, port: 82, appProtocol: example.net/own}
    - {name: wss, port: 443, appProtocol: kubernetes.io/wss}
- {apiVersion: v1, kind: Service, metadata: {name: secured}, spec: {ports: [{port: 443, appProtocol: kubernetes.io/wss}]}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: BackendTLSPolicy
  metadata: {name: secured}
  spec:
    targetRefs: [{group: "", kind: Service, name: secured}]
    validation:
      hostname: example.com
      wellKnownCACertificates: System
tests:
- name: a request for a UDP port answers 500
  request: {url: "http://udp.example.com/"}
  expect: {status: 500}
- name: a UDP port of an HTTPRoute is reported
  object: HTTPRoute/default/udp
  expect: {conditions: {Accepted: "True", ResolvedRefs: False/UnsupportedProtocol}}
- name: a flow for a TCP port is refused
  connection: {protocol: UDP, port: 53}
  expect: {refused: true}
- name: a TCP port of a UDPRoute is reported
  object: UDPRoute/default/tcp
  expect: {conditions: {ResolvedRefs: False/UnsupportedProtocol}}
- name: a secure WebSocket port is not reached without a BackendTLSPolicy
  request: {url: "http://wss.example.com/"}
  expect: {status: 500}
- name: a secure WebSocket port without a policy is reported
  object: HTTPRoute/default/wss
  expect: {conditions: {ResolvedRefs: False/UnsupportedProtocol}}
- name: a secure WebSocket port serves with a policy
  request: {url: "http://secured.example.com/"}
  expect: {backend: "default/secured:443"}
- name: a secure WebSocket port serves a TLSRoute
  connection: {protocol: TLS, port: 443, sni: wss.example.com}
  expect: {backend: "default/web:443"}
- name: a call to a WebSocket port is UNAVAILABLE
  request: {url: "http://ws.example.com/a.B/C", method: POST, headers: {Content-Type: application/grpc}}
  expect: {grpcStatus: 14}
- name: a WebSocket port of a GRPCRoute is reported
  object: GRPCRoute/default/ws
  expect: {conditions: {ResolvedRefs: False/UnsupportedProtocol}}
- name: an appProtocol that is not standard is passed over
  request: {url: "http://named.example.com/"}
  expect: {backend: "default/web:82"}
