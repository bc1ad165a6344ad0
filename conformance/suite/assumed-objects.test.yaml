# Without strict, what a repository rarely holds is assumed to exist.
level: choice
feature: assumption
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: lone}
  spec:
    parentRefs: [{name: absent, namespace: infra}]
    hostnames: [app.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /filter}}]
      filters: [{type: ExtensionRef, extensionRef: {group: filters.example.net, kind: RateLimit, name: slow}}]
      backendRefs: [{name: web, port: 80}]
    - {matches: [{path: {type: PathPrefix, value: /foreign}}], backendRefs: [{name: web, namespace: data, port: 80}]}
    - {backendRefs: [{name: web, port: 8080}]}
tests:
- name: an assumed Gateway listens for HTTP on 80
  request: {url: "http://app.example.com/"}
  expect: {backend: "default/web:8080"}
- name: an assumed Gateway listens for HTTPS on 443
  request: {url: "https://app.example.com/"}
  expect: {backend: "default/web:8080"}
- name: an assumed Gateway admits a route of any namespace
  object: HTTPRoute/default/lone
  expect: {conditions: {Accepted: "True"}}
- name: an assumed Gateway keeps to the route's hostnames
  request: {url: "http://www.example.com/"}
  expect: {status: 404}
- name: an unknown filter is passed over
  request: {url: "http://app.example.com/filter"}
  expect: {backend: "default/web:80"}
- name: a grant is never assumed
  request: {url: "http://app.example.com/foreign"}
  expect: {status: 500}
