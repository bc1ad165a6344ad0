# Mistakes that gateways have made with wildcards, parents and rewrites.
level: choice
feature: hostname
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP, hostname: "*.example.com"}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: spare}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: region}
  spec:
    parentRefs: [{name: edge}]
    hostnames: ["*.west.example.com"]
    rules: [{backendRefs: [{name: west, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: twice}
  spec:
    parentRefs: [{name: edge}, {name: spare}]
    hostnames: [twice.example.com, again.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: aliases}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [files.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /img}}]
      filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /store}}}]
      backendRefs: [{name: files, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /pictures}}]
      filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /store}}}]
      backendRefs: [{name: files, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: everything}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [any.example.com]
    rules: [{matches: [{path: {type: RegularExpression, value: "/.*"}}], backendRefs: [{name: any, port: 80}]}]
tests:
- name: a narrow wildcard serves under a wide listener
  request: {url: "http://shop.west.example.com/", gateway: default/edge}
  expect: {backend: "default/west:80"}
- name: a narrow wildcard is not widened to its listener's
  request: {url: "http://shop.east.example.com/", gateway: default/edge}
  expect: {status: 404}
- name: a route with two parents counts once on a listener
  feature: attachment
  object: Gateway/default/spare
  listener: http
  expect: {attachedRoutes: 1}
- name: the first of two alike rewrites strips its own prefix
  feature: rewrite
  request: {url: "http://files.example.com/img/a.png", gateway: default/edge}
  expect: {rule: 0, forwarded: {uri: /store/a.png}}
- name: the second of two alike rewrites strips its own prefix
  feature: rewrite
  request: {url: "http://files.example.com/pictures/a.png", gateway: default/edge}
  expect: {rule: 1, forwarded: {uri: /store/a.png}}
- name: a catch-all regex takes the root path
  feature: regex
  request: {url: "http://any.example.com/", gateway: default/edge}
  expect: {backend: "default/any:80"}
