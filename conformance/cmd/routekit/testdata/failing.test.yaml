tests:
- name: beta users get the beta
  request: {url: "http://a.test/", headers: {Cookie: beta=yes}}
  expect: {backend: "default/beta:80", forwarded: {uri: /, headers: {x-beta: "1"}}}
- name: everyone else gets the web
  request: {url: "http://a.test/"}
  expect: {rule: 1}
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: canary}
  spec:
    parentRefs: [{name: edge}]
    rules:
    - matches: [{cookies: [{name: beta, value: "1"}]}]
      backendRefs: [{name: beta, port: 80}]
    - backendRefs: [{name: web, port: 80}]
