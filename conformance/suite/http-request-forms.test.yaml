# The spellings of one request.
level: choice
feature: request-form
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: app}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [app.example.com]
    rules:
    - {matches: [{path: {type: PathPrefix, value: /docs/}}], backendRefs: [{name: docs, port: 80}]}
    - {matches: [{path: {type: PathPrefix, value: /admin}}], backendRefs: [{name: admin, port: 80}]}
    - {matches: [{path: {type: PathPrefix, value: /public}}], backendRefs: [{name: public, port: 80}]}
    - matches: [{path: {type: PathPrefix, value: /env}, headers: [{name: x-env, value: a}]}]
      backendRefs: [{name: env, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /q}, queryParams: [{name: v, value: "2"}]}]
      backendRefs: [{name: v2, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /q}, queryParams: [{name: s, value: a b}]}]
      backendRefs: [{name: phrase, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: wild}
  spec: {parentRefs: [{name: edge}], hostnames: ["*.example.org"], rules: [{backendRefs: [{name: wild, port: 80}]}]}
tests:
- name: the port in Host is ignored and forwarded
  request: {url: "http://app.example.com:8443/docs", port: 80}
  expect: {backend: "default/docs:80", forwarded: {host: "app.example.com:8443"}}
- name: capitals and a trailing dot
  request: {url: "http://App.Example.com./docs"}
  expect: {backend: "default/docs:80"}
- name: a wildcard spans labels
  request: {url: "http://a.b.example.org/"}
  expect: {backend: "default/wild:80"}
- name: a wildcard does not cover its apex
  request: {url: "http://example.org/"}
  expect: {status: 404}
- name: a prefix ends at a segment
  request: {url: "http://app.example.com/docsearch"}
  expect: {status: 404}
- name: dot segments are resolved before matching
  request: {url: "http://app.example.com/public/../admin/x"}
  expect: {backend: "default/admin:80", forwarded: {uri: /admin/x}}
- name: an escaped letter is that letter
  request: {url: "http://app.example.com/%61dmin"}
  expect: {backend: "default/admin:80"}
- name: an escaped slash is no separator
  request: {url: "http://app.example.com/admin%2Fx"}
  expect: {status: 404}
- name: dots that a backend might resolve are refused
  request: {url: "http://app.example.com/public/..%2Fadmin"}
  expect: {status: 400}
- name: repeated header lines are joined
  request: {url: "http://app.example.com/env", headers: {x-env: [a, b]}}
  expect: {status: 404}
- name: the first query value counts
  request: {url: "http://app.example.com/q?v=1&v=2"}
  expect: {status: 404}
- name: query names are case-sensitive
  request: {url: "http://app.example.com/q?V=2"}
  expect: {status: 404}
- name: query values are decoded
  request: {url: "http://app.example.com/q?s=a+b"}
  expect: {backend: "default/phrase:80"}
