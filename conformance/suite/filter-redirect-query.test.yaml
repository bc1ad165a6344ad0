# A question mark in a redirect's full path.
level: choice
feature: redirect
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: query}
  spec:
    parentRefs: [{name: edge}]
    rules:
    - filters:
      - {type: RequestRedirect, requestRedirect: {path: {type: ReplaceFullPath, replaceFullPath: "/login?next=home"}}}
tests:
- name: a question mark in a full path starts a query
  request: {url: "http://example.com/a"}
  expect: {response: {headers: {location: "http://example.com/login?next=home"}}}
- name: that query replaces the request's
  request: {url: "http://example.com/a?x=1"}
  expect: {response: {headers: {location: "http://example.com/login?next=home"}}}
