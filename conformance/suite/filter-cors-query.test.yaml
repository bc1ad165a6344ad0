# A CORS filter on a rule that matches by method, and the query parameter filter.
level: proposal
feature: cors
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: cors}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [api.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /items}, method: PUT}]
      filters:
      - type: CORS
        cors:
          allowOrigins: ["https://*.example.com"]
          allowMethods: ["*"]
          allowHeaders: ["*"]
          allowCredentials: true
      backendRefs: [{name: api, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: query}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [q.example.com]
    rules:
    - filters:
      - type: QueryParamModifier
        queryParamModifier: {set: [{name: lang, value: en}], add: [{name: via, value: "a b&c"}], remove: [debug]}
      backendRefs: [{name: web, port: 80}]
tests:
- name: "a preflight finds a method-matched rule, and credentials forbid wildcards"
  request:
    url: "http://api.example.com/items"
    headers:
      Origin: "https://a.b.example.com"
      Access-Control-Request-Method: PUT
      Access-Control-Request-Headers: x-id
    method: OPTIONS
  expect:
    status: 204
    response:
      headers:
        access-control-allow-origin: "https://a.b.example.com"
        access-control-allow-methods: PUT
        access-control-allow-headers: x-id
        access-control-allow-credentials: "true"
        access-control-max-age: "5"
- name: the apex is not allowed
  request:
    url: "http://api.example.com/items"
    headers: {Origin: "https://example.com", Access-Control-Request-Method: PUT}
    method: OPTIONS
  expect: {status: 204, response: {headers: {access-control-allow-origin: null}}}
- name: a plain OPTIONS is no preflight
  request: {url: "http://api.example.com/items", method: OPTIONS}
  expect: {status: 404}
- name: the real request is forwarded
  request: {url: "http://api.example.com/items", headers: {Origin: "https://a.example.com"}, method: PUT}
  expect:
    backend: "default/api:80"
    response: {headers: {access-control-allow-origin: "https://a.example.com", vary: Origin}}
- name: "set, add and remove keep the rest"
  feature: query-filter
  request: {url: "http://q.example.com/?z=%7e&lang=de&debug=1&a"}
  expect: {forwarded: {uri: "/?z=%7e&lang=en&a&via=a+b%26c"}}
- name: set does nothing when absent
  feature: query-filter
  request: {url: "http://q.example.com/"}
  expect: {forwarded: {uri: "/?via=a+b%26c"}}
