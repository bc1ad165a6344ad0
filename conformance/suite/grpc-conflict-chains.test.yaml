# Which routes can displace another.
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
    - {name: chain, port: 8001, protocol: HTTP}
    - {name: hostless, port: 8002, protocol: HTTP}
    - {name: named, port: 8003, protocol: HTTP, hostname: app.example.com}
    - {name: barred, port: 8004, protocol: HTTP}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: first, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge, sectionName: chain}]
    hostnames: [a.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: second, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge, sectionName: chain}]
    hostnames: [a.example.com, b.example.com]
    rules: [{backendRefs: [{name: rpc, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: third, creationTimestamp: "2022-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge, sectionName: chain}]
    hostnames: [b.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: hostless, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge, sectionName: hostless}, {name: edge, sectionName: named}]
    rules: [{matches: [{path: {type: PathPrefix, value: /page}}], backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: named, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge, sectionName: hostless}, {name: edge, sectionName: named}]
    hostnames: [app.example.com]
    rules: [{backendRefs: [{name: rpc, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: barred, namespace: team, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge, namespace: default, sectionName: barred}]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: admitted, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec: {parentRefs: [{name: edge, sectionName: barred}], rules: [{backendRefs: [{name: rpc, port: 80}]}]}
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: rpc}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: team}, spec: {ports: [{port: 80}]}}
tests:
- name: the second of a chain loses to the first
  object: GRPCRoute/default/second
  expect: {conditions: {Accepted: False/HostnameConflict}}
- name: a route that lost a conflict displaces no other
  object: HTTPRoute/default/third
  expect: {conditions: {Accepted: "True"}}
- name: the third of a chain serves
  request: {url: "http://b.example.com:8001/"}
  expect: {backend: "default/web:80"}
- name: a route without hostnames contests every host of an open listener
  object: GRPCRoute/default/named
  parent: 0
  expect: {conditions: {Accepted: False/HostnameConflict}}
- name: a route without hostnames contests its listener's hostname
  object: GRPCRoute/default/named
  parent: 1
  expect: {conditions: {Accepted: False/HostnameConflict}}
- name: a route that its listener rejects displaces no other
  request: {url: "http://example.com:8004/a.B/C", method: POST, headers: {Content-Type: application/grpc}}
  expect: {backend: "default/rpc:80"}
