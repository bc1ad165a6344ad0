# The most specific listener takes a request, and no other is tried. Each has one route, on a path of its own.
level: spec
feature: listener-isolation
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: any, port: 80, protocol: HTTP}
    - {name: wild, port: 80, protocol: HTTP, hostname: "*.example.com"}
    - {name: deep, port: 80, protocol: HTTP, hostname: "*.b.example.com"}
    - {name: exact, port: 80, protocol: HTTP, hostname: a.b.example.com}
    - {name: elsewhere, port: 8080, protocol: HTTP, hostname: www.example.com}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: any}
  spec:
    parentRefs: [{name: edge, sectionName: any}]
    rules: [{matches: [{path: {type: PathPrefix, value: /any}}], backendRefs: [{name: any, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: wild}
  spec:
    parentRefs: [{name: edge, sectionName: wild}]
    rules: [{matches: [{path: {type: PathPrefix, value: /wild}}], backendRefs: [{name: wild, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: deep}
  spec:
    parentRefs: [{name: edge, sectionName: deep}]
    rules: [{matches: [{path: {type: PathPrefix, value: /deep}}], backendRefs: [{name: deep, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: exact}
  spec:
    parentRefs: [{name: edge, sectionName: exact}]
    rules: [{matches: [{path: {type: PathPrefix, value: /exact}}], backendRefs: [{name: exact, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: intruder}
  spec:
    parentRefs: [{name: edge, sectionName: wild}]
    hostnames: [a.b.example.com]
    rules: [{matches: [{path: {type: PathPrefix, value: /intruder}}], backendRefs: [{name: intruder, port: 80}]}]
- {apiVersion: v1, kind: Service, metadata: {name: any}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: wild}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: deep}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: exact}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: intruder}, spec: {ports: [{port: 80}]}}
tests:
- name: an exact listener takes its host
  request: {url: "http://a.b.example.com/exact"}
  expect: {backend: "default/exact:80"}
- name: an exact listener hides a wildcard listener
  request: {url: "http://a.b.example.com/deep"}
  expect: {status: 404}
- name: an exact listener hides the listener without a hostname
  request: {url: "http://a.b.example.com/any"}
  expect: {status: 404}
- name: a longer wildcard listener takes its hosts
  request: {url: "http://x.b.example.com/deep"}
  expect: {backend: "default/deep:80"}
- name: a longer wildcard listener hides a shorter
  request: {url: "http://x.b.example.com/wild"}
  expect: {status: 404}
- name: a subdomain of an exact listener belongs to the wildcard
  request: {url: "http://x.a.b.example.com/deep"}
  expect: {backend: "default/deep:80"}
- name: a wildcard listener takes hosts of several labels
  request: {url: "http://x.y.example.com/wild"}
  expect: {backend: "default/wild:80"}
- name: a wildcard listener hides the listener without a hostname
  request: {url: "http://x.example.com/any"}
  expect: {status: 404}
- name: the apex of a wildcard listener belongs to the next one
  request: {url: "http://b.example.com/wild"}
  expect: {backend: "default/wild:80"}
- name: the listener without a hostname takes the rest
  request: {url: "http://example.com/any"}
  expect: {backend: "default/any:80"}
- name: a specific listener's routes stay off the others
  request: {url: "http://example.com/exact"}
  expect: {status: 404}
- name: a route cannot reach a host by naming it on a wider listener
  request: {url: "http://a.b.example.com/intruder"}
  expect: {status: 404}
- name: a listener on another port hides nothing
  request: {url: "http://www.example.com/wild"}
  expect: {backend: "default/wild:80"}
- name: a host that no listener on the port takes gets 404
  request: {url: "http://x.example.com:8080/wild"}
  expect: {status: 404}
- name: the port in Host picks no listener
  request: {url: "http://a.b.example.com:8080/exact", port: 80}
  expect: {backend: "default/exact:80"}
