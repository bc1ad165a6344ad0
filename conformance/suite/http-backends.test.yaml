# Backends and filters that do not resolve, beside ones that do.
level: choice
feature: backend
strict: true
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: v1
  kind: Namespace
  metadata: {name: default}
- apiVersion: v1
  kind: Namespace
  metadata: {name: data}
- apiVersion: v1
  kind: Service
  metadata: {name: a}
  spec: {ports: [{name: main, port: 80}]}
- apiVersion: v1
  kind: Service
  metadata: {name: b}
  spec: {ports: [{name: main, port: 80}]}
- apiVersion: v1
  kind: Service
  metadata: {name: x, namespace: data}
  spec: {ports: [{name: main, port: 80}]}
- apiVersion: v1
  kind: Service
  metadata: {name: z, namespace: data}
  spec: {ports: [{name: main, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1beta1
  kind: ReferenceGrant
  metadata: {name: for-x, namespace: data}
  spec:
    from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: default}]
    to: [{group: "", kind: Service, name: x}]
- apiVersion: gateway.networking.k8s.io/v1beta1
  kind: ReferenceGrant
  metadata: {name: for-grpc, namespace: data}
  spec:
    from: [{group: gateway.networking.k8s.io, kind: GRPCRoute, namespace: default}]
    to: [{group: "", kind: Service}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: split}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [split.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /partly}}]
      backendRefs: [{name: a, port: 80, weight: 3}, {name: missing, port: 80, weight: 1}]
    - {matches: [{path: {type: PathPrefix, value: /zero}}], backendRefs: [{name: a, port: 80, weight: 0}]}
    - {matches: [{path: {type: PathPrefix, value: /none}}]}
    - matches: [{path: {type: PathPrefix, value: /drained}}]
      backendRefs: [{name: a, port: 80}, {name: b, port: 80, weight: 0}]
    - {backendRefs: [{name: a, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: cross}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [cross.example.com]
    rules:
    - {matches: [{path: {type: PathPrefix, value: /x}}], backendRefs: [{name: x, namespace: data, port: 80}]}
    - {matches: [{path: {type: PathPrefix, value: /z}}], backendRefs: [{name: z, namespace: data, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: filter}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [filter.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /a}}]
      filters: [{type: ExtensionRef, extensionRef: {group: filters.example.com, kind: Unknown, name: f}}]
      backendRefs: [{name: a, port: 80}]
    - {backendRefs: [{name: b, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: regex}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [regex.example.com]
    rules:
    - {matches: [{path: {type: RegularExpression, value: "/(?=a)"}}], backendRefs: [{name: a, port: 80}]}
    - {backendRefs: [{name: b, port: 80}]}
tests:
- name: an invalid backend keeps its share
  request: {url: "http://split.example.com/partly"}
  expect: {split: {"default/a:80": 75, invalid: 25}}
- name: and the route stays accepted
  object: HTTPRoute/default/split
  expect: {conditions: {Accepted: "True", ResolvedRefs: False/BackendNotFound}}
- name: all weights zero
  request: {url: "http://split.example.com/zero"}
  expect: {status: 500}
- name: no backends
  request: {url: "http://split.example.com/none"}
  expect: {status: 500}
- name: weight zero gets nothing
  request: {url: "http://split.example.com/drained"}
  expect: {backend: "default/a:80"}
- name: a grant admits the named Service
  feature: reference-grant
  request: {url: "http://cross.example.com/x"}
  expect: {backend: "data/x:80"}
- name: another kind's grant admits nothing
  feature: reference-grant
  request: {url: "http://cross.example.com/z"}
  expect: {status: 500}
- name: which status reports
  feature: reference-grant
  object: HTTPRoute/default/cross
  expect: {conditions: {ResolvedRefs: False/RefNotPermitted}}
- name: an unresolved filter answers 500 and does not fall through
  feature: extension-filter
  request: {url: "http://filter.example.com/a"}
  expect: {status: 500}
- name: its sibling serves
  feature: extension-filter
  request: {url: "http://filter.example.com/b"}
  expect: {backend: "default/b:80"}
- name: a bad regex drops only its rule
  feature: regex
  object: HTTPRoute/default/regex
  expect: {conditions: {Accepted: "True", PartiallyInvalid: True/UnsupportedValue}}
