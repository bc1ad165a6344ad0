# A tour of the proposed HTTP matches.
level: proposal
feature: cookie
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: http, port: 80, protocol: HTTP}
    - {name: secure, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: cookie}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [shop.example.com]
    rules:
    - {backendRefs: [{name: stable, port: 80}]}
    - {matches: [{cookies: [{name: beta, value: "1"}]}], backendRefs: [{name: beta, port: 80}]}
    - {matches: [{cookies: [{name: tier, type: List, values: [gold, staff]}]}], backendRefs: [{name: gold, port: 80}]}
    - {matches: [{headers: [{name: x-pin, value: "1"}]}], backendRefs: [{name: header, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: scheme}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [s.example.com]
    rules:
    - {backendRefs: [{name: web, port: 80}]}
    - {matches: [{scheme: http}], filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: forced, annotations: {ingress.kubernetes.io/force-ssl-redirect: "true"}}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [f.example.com]
    rules:
    - {backendRefs: [{name: web, port: 80}]}
    - {matches: [{path: {type: PathPrefix, value: /api}}], backendRefs: [{name: api, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: acme}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [f.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /.well-known/acme-challenge}}]
      backendRefs: [{name: solver, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: cel}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [cel.example.com]
    rules:
    - {backendRefs: [{name: web, port: 80}]}
    - matches: [{extension: {type: CEL, value: "int(request.headers[\"x-size\"]) > 100"}}]
      backendRefs: [{name: big, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: bad-cel}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [bad.example.com]
    rules: [{matches: [{extension: {type: CEL, value: request.path}}], backendRefs: [{name: web, port: 80}]}]
tests:
- name: a cookie among others
  request: {url: "http://shop.example.com/", headers: {Cookie: "a=b; beta=1"}}
  expect: {backend: "default/beta:80"}
- name: a cookie name is whole
  request: {url: "http://shop.example.com/", headers: {Cookie: "notbeta=1"}}
  expect: {backend: "default/stable:80"}
- name: "a list, on a second Cookie line"
  request: {url: "http://shop.example.com/", headers: {Cookie: ["a=b", "tier=staff"]}}
  expect: {backend: "default/gold:80"}
- name: a header beats a cookie
  request: {url: "http://shop.example.com/", headers: {Cookie: "beta=1", x-pin: "1"}}
  expect: {backend: "default/header:80"}
- name: a scheme match redirects plain HTTP
  feature: scheme
  request: {url: "http://s.example.com/a"}
  expect: {status: 302, response: {headers: {location: "https://s.example.com/a"}}}
- name: and does not loop
  feature: scheme
  request: {url: "https://s.example.com/a"}
  expect: {backend: "default/web:80"}
- name: the annotation covers every rule
  feature: force-ssl-redirect
  request: {url: "http://f.example.com/api?x=1"}
  expect: {status: 308, response: {headers: {location: "https://f.example.com/api?x=1"}}}
- name: and leaves https alone
  feature: force-ssl-redirect
  request: {url: "https://f.example.com/api"}
  expect: {backend: "default/api:80"}
- name: another route still serves a challenge
  feature: force-ssl-redirect
  request: {url: "http://f.example.com/.well-known/acme-challenge/t"}
  expect: {backend: "default/solver:80"}
- name: a CEL condition holds
  feature: cel
  request: {url: "http://cel.example.com/", headers: {X-Size: "101"}}
  expect: {backend: "default/big:80"}
- name: a CEL error is no match
  feature: cel
  request: {url: "http://cel.example.com/"}
  expect: {backend: "default/web:80"}
- name: CEL must be boolean
  feature: cel
  object: HTTPRoute/default/bad-cel
  expect: {conditions: {Accepted: False/UnsupportedValue}}
