# A tour of precedence, from hostnames down to rule order.
level: choice
feature: precedence
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: wild, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge}]
    hostnames: ["*.example.com"]
    rules: [{matches: [{path: {type: PathPrefix, value: /api}}], backendRefs: [{name: wild, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: exact, creationTimestamp: "2024-01-01T00:00:00Z"}
  spec: {parentRefs: [{name: edge}], hostnames: [a.example.com], rules: [{backendRefs: [{name: exact, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: shop}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [shop.example.com]
    rules: [{matches: [{path: {type: PathPrefix, value: /shop}}], backendRefs: [{name: shop, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: hostless}
  spec:
    parentRefs: [{name: edge}]
    rules: [{matches: [{path: {type: PathPrefix, value: /other}}], backendRefs: [{name: hostless, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: zz, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [age.example.com]
    rules: [{matches: [{path: {type: PathPrefix, value: /x}}], backendRefs: [{name: older, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: aa, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [age.example.com]
    rules: [{matches: [{path: {type: PathPrefix, value: /x}}], backendRefs: [{name: newer, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: tie}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [tie.example.com]
    rules:
    - {matches: [{path: {type: Exact, value: /p}}], backendRefs: [{name: first, port: 80}]}
    - {matches: [{path: {type: Exact, value: /p}}], backendRefs: [{name: second, port: 80}]}
    - matches: [{path: {type: PathPrefix, value: /m}, headers: [{name: a, value: "1"}, {name: b, value: "2"}]}]
      backendRefs: [{name: headers, port: 80}]
    - {matches: [{path: {type: PathPrefix, value: /m}, method: POST}], backendRefs: [{name: method, port: 80}]}
    - {matches: [{path: {type: PathPrefix, value: /m/n}}], backendRefs: [{name: longer, port: 80}]}
    - matches:
      - {path: {type: PathPrefix, value: /t}, headers: [{name: x-team, type: RegularExpression, value: ".*"}]}
      backendRefs: [{name: any-team, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /t}, headers: [{name: x-team, value: red}]}]
      backendRefs: [{name: red-team, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: regex}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [re.example.com]
    rules:
    - {backendRefs: [{name: catch-all, port: 80}]}
    - {matches: [{path: {type: RegularExpression, value: "/item/[0-9]+"}}], backendRefs: [{name: item, port: 80}]}
    - {matches: [{path: {type: Exact, value: /item/1}}], backendRefs: [{name: one, port: 80}]}
tests:
- name: an exact host beats a wildcard with a longer path
  request: {url: "http://a.example.com/api/x"}
  expect: {backend: "default/exact:80"}
- name: an exact host with no matching rule falls through to a wildcard
  request: {url: "http://shop.example.com/api"}
  expect: {backend: "default/wild:80"}
- name: and on to a hostless route
  request: {url: "http://shop.example.com/other"}
  expect: {backend: "default/hostless:80", route: HTTPRoute/default/hostless, rule: 0, listener: http}
- name: nothing matches
  request: {url: "http://shop.example.com/none"}
  expect: {status: 404, route: null}
- name: the older route wins a tie
  request: {url: "http://age.example.com/x"}
  expect: {backend: "default/older:80"}
- name: the first of two equal rules wins
  request: {url: "http://tie.example.com/p"}
  expect: {backend: "default/first:80"}
- name: a method beats two headers
  feature: method
  request: {url: "http://tie.example.com/m", headers: {a: "1", b: "2"}, method: POST}
  expect: {backend: "default/method:80"}
- name: a longer prefix beats a method
  feature: method
  request: {url: "http://tie.example.com/m/n", method: POST}
  expect: {backend: "default/longer:80"}
- name: exact and regex headers rank the same
  feature: regex
  request: {url: "http://tie.example.com/t", headers: {X-Team: red}}
  expect: {backend: "default/any-team:80"}
- name: an absent header matches no regex
  feature: regex
  request: {url: "http://tie.example.com/t"}
  expect: {status: 404}
- name: a regex beats a catch-all prefix
  feature: regex
  request: {url: "http://re.example.com/item/7"}
  expect: {backend: "default/item:80"}
- name: an exact path beats a regex
  feature: regex
  request: {url: "http://re.example.com/item/1"}
  expect: {backend: "default/one:80"}
- name: a regex matches the whole path
  feature: regex
  request: {url: "http://re.example.com/old/item/7"}
  expect: {backend: "default/catch-all:80"}
