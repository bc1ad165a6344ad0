# A match that does not compile drops its rule, and nothing else.
level: choice
feature: invalid-rule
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
    - {name: counted, port: 8080, protocol: HTTP}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: partly}
  spec:
    parentRefs: [{name: edge, sectionName: http}, {name: edge, sectionName: counted}]
    hostnames: [partly.example.com]
    rules:
    - {matches: [{path: {type: RegularExpression, value: "/a("}}], backendRefs: [{name: broken, port: 80}]}
    - matches: [{path: {type: PathPrefix, value: /header}, headers: [{name: x, type: RegularExpression, value: "["}]}]
      backendRefs: [{name: broken, port: 80}]
    - matches:
      - {path: {type: PathPrefix, value: /query}, queryParams: [{name: x, type: RegularExpression, value: "*"}]}
      backendRefs: [{name: broken, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /good-half}}, {path: {type: RegularExpression, value: '/(a)\1'}}]
      backendRefs: [{name: broken, port: 80}]
    - {matches: [{path: {type: PathPrefix, value: /valid}}], backendRefs: [{name: valid, port: 80}]}
    - {backendRefs: [{name: rest, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: wholly}
  spec:
    parentRefs: [{name: edge, sectionName: http}, {name: edge, sectionName: counted}]
    hostnames: [wholly.example.com]
    rules:
    - {matches: [{path: {type: RegularExpression, value: "/(?!admin).*"}}], backendRefs: [{name: broken, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: sneaky}
  spec:
    parentRefs: [{name: edge, sectionName: http}]
    hostnames: [sneaky.example.com]
    rules: [{matches: [{path: {type: RegularExpression, value: "/a)|(/b"}}], backendRefs: [{name: broken, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: neighbour}
  spec:
    parentRefs: [{name: edge, sectionName: http}]
    hostnames: [wholly.example.com]
    rules: [{backendRefs: [{name: neighbour, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: barred, namespace: team}
  spec:
    parentRefs: [{name: edge, namespace: default, sectionName: http}]
    rules:
    - {matches: [{path: {type: RegularExpression, value: "/a("}}], backendRefs: [{name: web, port: 80}]}
    - {backendRefs: [{name: web, port: 80}]}
- {apiVersion: v1, kind: Service, metadata: {name: broken}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: valid}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: rest}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: neighbour}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: team}, spec: {ports: [{port: 80}]}}
tests:
- name: a route with a valid rule left is partially invalid
  object: HTTPRoute/default/partly
  expect: {conditions: {Accepted: "True", PartiallyInvalid: True/UnsupportedValue}}
- name: the valid rule serves and keeps its index
  request: {url: "http://partly.example.com/valid"}
  expect: {backend: "default/valid:80", rule: 4}
- name: a bad header pattern drops its rule
  request: {url: "http://partly.example.com/header", headers: {x: "["}}
  expect: {backend: "default/rest:80"}
- name: a bad query pattern drops its rule
  request: {url: "http://partly.example.com/query?x=*"}
  expect: {backend: "default/rest:80"}
- name: one bad match drops the rule's good matches too
  request: {url: "http://partly.example.com/good-half"}
  expect: {backend: "default/rest:80"}
- name: a route without a valid rule is not accepted, nor partially invalid
  object: HTTPRoute/default/wholly
  expect: {conditions: {Accepted: False/UnsupportedValue, PartiallyInvalid: null}}
- name: only the partially invalid route is counted
  object: Gateway/default/edge
  listener: counted
  expect: {attachedRoutes: 1}
- name: another route on the host serves
  request: {url: "http://wholly.example.com/x"}
  expect: {backend: "default/neighbour:80"}
- name: a pattern must be valid by itself, not only once anchored
  object: HTTPRoute/default/sneaky
  expect: {conditions: {Accepted: False/UnsupportedValue}}
- name: a route that is not allowed is not partially invalid
  object: HTTPRoute/team/barred
  expect: {conditions: {Accepted: False/NotAllowedByListeners, PartiallyInvalid: null}}
