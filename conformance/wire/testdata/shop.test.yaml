strict: true
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: shop}
  spec:
    parentRefs: [{name: edge}]
    rules:
    - matches: [{path: {type: PathPrefix, value: /api}}]
      filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /v2}}}]
      backendRefs: [{name: web, port: 80}]
    - backendRefs: [{name: web, port: 80, weight: 3}, {name: canary, port: 80}]
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: canary}, spec: {ports: [{port: 80}]}}
tests:
- name: the API is rewritten
  request: {url: "http://shop.example.com/api/cart"}
  expect: {backend: "default/web:80", forwarded: {uri: /v2/cart}, rule: 0}
- name: the canary gets a quarter
  request: {url: "http://shop.example.com/"}
  expect: {split: {"default/web:80": 75, "default/canary:80": 25}}
- name: the second rule takes the rest
  request: {url: "http://shop.example.com/"}
  expect: {rule: 1}
