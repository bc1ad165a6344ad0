# Every field of the first release's test files. Every later release must pass
# this file as it is: add another for new fields, and never edit this one.
manifests: [manifests.yaml]
strict: true
feature: format
level: choice
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    name: shop
    annotations: {external-dns.kubernetes.io/ttl: "60"}
  spec:
    parentRefs: [{name: edge}, {name: edge, namespace: elsewhere}, {name: knative, sectionName: missing}]
    hostnames: [shop.example.com]
    rules:
    - filters:
      - {type: RequestMirror, requestMirror: {backendRef: {name: b, port: 80}, percent: 20}}
      - {type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: Server, value: edge}]}}
      backendRefs:
      - {name: a, port: 80, weight: 2}
      - {name: b, port: 80, filters: [{type: RequestHeaderModifier, requestHeaderModifier: {remove: [x-drop]}}]}
    - matches: [{path: {value: /gone}}]
      filters: [{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: gone}}]
- apiVersion: gateway.kgateway.dev/v1alpha1
  kind: DirectResponse
  metadata: {name: gone}
  spec: {status: 410, body: Gone.}
- apiVersion: gateway.networking.k8s.io/v1
  kind: TLSRoute
  metadata: {name: db}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [db.example.com]
    rules: [{backendRefs: [{name: a, port: 80}]}]
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: app}
  spec: {traffic: [{tag: stable, revisionName: a, percent: 100}]}
tests:
- name: a forwarded request
  feature: requests
  level: spec
  request:
    url: "http://shop.example.com:8080/cart?x=1"
    method: POST
    headers: {X-Tag: [one, two], X-Drop: "1"}
    source: 198.51.100.7
    sni: shop.example.com
    port: 80
    gateway: default/edge
    via: "default/b:80"
  expect:
    listener: http
    route: HTTPRoute/default/shop
    rule: 0
    split: {"default/a:80": 66.67, "default/b:80": 33.33}
    backend: null
    forwarded: {host: "shop.example.com:8080", uri: "/cart?x=1", headers: {x-tag: "one,two", x-drop: null}}
    mirrors: {"default/b:80": 20}
    response: {headers: {server: [edge]}}
    assumed: null
- name: an answer
  request: {url: "http://shop.example.com/gone", gateway: default/edge}
  expect: {status: 410, response: {body: Gone.}}
- name: a gRPC answer
  request: {url: "http://rpc.example.com/a.B/C", headers: {Content-Type: application/grpc}, gateway: default/edge}
  expect: {grpcStatus: 12}
- name: a connection
  level: proposal
  connection: {protocol: TLS, port: 443, source: 198.51.100.7, destination: 192.0.2.1, sni: db.example.com, gateway: default/edge}
  expect: {backend: "default/a:80", refused: false}
- name: a refused connection
  connection: {protocol: UDP, port: 53, gateway: default/edge}
  expect: {refused: true}
- name: a parent
  object: HTTPRoute/default/shop
  parent: 2
  expect: {conditions: {Accepted: False/NoMatchingParent, ResolvedRefs: "True", PartiallyInvalid: null}}
- name: a listener
  object: Gateway/default/edge
  listener: tls
  expect: {attachedRoutes: 1}
- name: a Knative Route
  object: Route/default/app
  expect: {url: "http://app.default.svc.cluster.local", urls: {stable: "http://stable-app.default.svc.cluster.local"}}
- name: a hostname
  dns: shop.example.com
  expect: {records: {A: [192.0.2.1]}, ttl: 60}
