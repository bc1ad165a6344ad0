# What a preflight is, and which rule answers it.
level: choice
feature: cors
strict: true
manifests: [cluster.yaml]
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
    rules:
    - matches: [{path: {type: PathPrefix, value: /open}}]
      filters: [{type: CORS, cors: {allowOrigins: ["*"]}}]
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /closed}}]
      filters:
      - type: CORS
        cors: {allowOrigins: ["https://app.example.com"], exposeHeaders: [x-total], allowCredentials: true}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /methods}, method: PUT}]
      filters: [{type: CORS, cors: {allowOrigins: ["*"], allowMethods: [PUT], maxAge: 10}}]
      backendRefs: [{name: put, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /methods}, method: DELETE}]
      filters: [{type: CORS, cors: {allowOrigins: ["*"], allowMethods: [DELETE], maxAge: 20}}]
      backendRefs: [{name: delete, port: 80}]
    - {matches: [{path: {type: PathPrefix, value: /methods}, method: POST}], backendRefs: [{name: post, port: 80}]}
    - matches: [{path: {type: PathPrefix, value: /methods}, method: OPTIONS}]
      backendRefs: [{name: options, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /redirect}}]
      filters:
      - {type: RequestRedirect, requestRedirect: {hostname: example.org}}
      - {type: CORS, cors: {allowOrigins: ["*"]}}
    - matches: [{path: {type: PathPrefix, value: /exposed}}]
      filters: [{type: CORS, cors: {allowOrigins: ["*"], exposeHeaders: ["*"], allowCredentials: true}}]
      backendRefs: [{name: web, port: 80}]
    - {matches: [{path: {type: PathPrefix, value: /plain}}], backendRefs: [{name: web, port: 80}]}
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: put}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: delete}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: post}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: options}, spec: {ports: [{port: 80}]}}
tests:
- name: the gateway answers a preflight with 204
  request:
    url: "http://example.com/open"
    method: OPTIONS
    headers: {Origin: "https://example.net", Access-Control-Request-Method: GET}
  expect: {status: 204, backend: null}
- name: a preflight from another origin gets 204 too
  request:
    url: "http://example.com/closed"
    method: OPTIONS
    headers: {Origin: "https://example.net", Access-Control-Request-Method: GET}
  expect:
    status: 204
    response:
      headers: {access-control-allow-origin: null, access-control-allow-credentials: null, access-control-max-age: null}
- name: a wildcard echoes the origin even without credentials
  request: {url: "http://example.com/open", headers: {Origin: "https://example.net"}}
  expect: {response: {headers: {access-control-allow-origin: "https://example.net", vary: Origin}}}
- name: a request from another origin is forwarded without any CORS header
  request: {url: "http://example.com/closed", headers: {Origin: "https://example.net"}}
  expect:
    backend: "default/web:80"
    response: {headers: {access-control-allow-credentials: null, access-control-expose-headers: null}}
- name: OPTIONS without a requested method is forwarded
  request: {url: "http://example.com/open", method: OPTIONS, headers: {Origin: "https://example.net"}}
  expect: {backend: "default/web:80"}
- name: OPTIONS without an origin is forwarded
  request: {url: "http://example.com/open", method: OPTIONS, headers: {Access-Control-Request-Method: GET}}
  expect: {backend: "default/web:80"}
- name: only OPTIONS can be a preflight
  request:
    url: "http://example.com/open"
    headers: {Origin: "https://example.net", Access-Control-Request-Method: GET}
  expect: {backend: "default/web:80"}
- name: a preflight is matched with the method that it asks for
  request:
    url: "http://example.com/methods"
    method: OPTIONS
    headers: {Origin: "https://example.net", Access-Control-Request-Method: DELETE}
  expect: {status: 204, rule: 3, response: {headers: {access-control-max-age: "20"}}}
- name: a preflight for a rule without CORS is routed as OPTIONS
  request:
    url: "http://example.com/methods"
    method: OPTIONS
    headers: {Origin: "https://example.net", Access-Control-Request-Method: POST}
  expect: {backend: "default/options:80"}
- name: a preflight for a method without a rule is routed as OPTIONS
  request:
    url: "http://example.com/methods"
    method: OPTIONS
    headers: {Origin: "https://example.net", Access-Control-Request-Method: PATCH}
  expect: {backend: "default/options:80"}
- name: without a CORS filter the backend answers preflights
  request:
    url: "http://example.com/plain"
    method: OPTIONS
    headers: {Origin: "https://example.net", Access-Control-Request-Method: GET}
  expect: {backend: "default/web:80"}
- name: a redirect carries CORS headers
  request: {url: "http://example.com/redirect", headers: {Origin: "https://example.net"}}
  expect: {status: 302, response: {headers: {access-control-allow-origin: "https://example.net"}}}
- name: a preflight is answered, not redirected
  request:
    url: "http://example.com/redirect"
    method: OPTIONS
    headers: {Origin: "https://example.net", Access-Control-Request-Method: GET}
  expect: {status: 204}
- name: with credentials a wildcard exposes nothing
  request: {url: "http://example.com/exposed", headers: {Origin: "https://example.net"}}
  expect: {backend: "default/web:80", response: {headers: {access-control-expose-headers: null}}}
