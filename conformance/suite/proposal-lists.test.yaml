# The List type on headers and query parameters.
level: proposal
feature: list
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: lists}
  spec:
    parentRefs: [{name: edge}]
    rules:
    - matches: [{path: {type: PathPrefix, value: /h}, headers: [{name: x-zone, type: List, values: [a, b, "c.*"]}]}]
      backendRefs: [{name: header, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /q}, queryParams: [{name: lang, type: List, values: [en, pt br]}]}]
      backendRefs: [{name: query, port: 80}]
    - matches:
      - path: {type: PathPrefix, value: /both}
        headers: [{name: x-zone, type: List, values: [a, b]}, {name: x-tier, type: List, values: ["1", "2"]}]
      backendRefs: [{name: both, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /rank}, headers: [{name: x-zone, type: List, values: [a, b]}]}]
      backendRefs: [{name: list, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /rank}, headers: [{name: x-zone, value: a}]}]
      backendRefs: [{name: exact, port: 80}]
    - matches:
      - {path: {type: PathPrefix, value: /rank}, headers: [{name: x-zone, value: b}, {name: x-tier, value: "1"}]}
      backendRefs: [{name: two, port: 80}]
- {apiVersion: v1, kind: Service, metadata: {name: header}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: query}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: both}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: list}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: exact}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: two}, spec: {ports: [{port: 80}]}}
tests:
- name: a header matches the first value of a list
  request: {url: "http://example.com/h", headers: {X-Zone: a}}
  expect: {backend: "default/header:80"}
- name: a header matches a later value of a list
  request: {url: "http://example.com/h", headers: {X-Zone: b}}
  expect: {backend: "default/header:80"}
- name: a list's values are exact, not patterns
  request: {url: "http://example.com/h", headers: {X-Zone: cd}}
  expect: {status: 404}
- name: a list's values are case-sensitive
  request: {url: "http://example.com/h", headers: {X-Zone: A}}
  expect: {status: 404}
- name: an absent header matches no list
  request: {url: "http://example.com/h"}
  expect: {status: 404}
- name: repeated lines are joined before a list is tried
  request: {url: "http://example.com/h", headers: {X-Zone: [a, b]}}
  expect: {status: 404}
- name: a parameter matches a list decoded
  request: {url: "http://example.com/q?lang=pt+br"}
  expect: {backend: "default/query:80"}
- name: only a parameter's first occurrence meets a list
  request: {url: "http://example.com/q?lang=de&lang=en"}
  expect: {status: 404}
- name: two lists match in any combination
  request: {url: "http://example.com/both", headers: {x-zone: b, x-tier: "1"}}
  expect: {backend: "default/both:80"}
- name: one of two lists is not enough
  request: {url: "http://example.com/both", headers: {x-zone: b, x-tier: "3"}}
  expect: {status: 404}
- name: a list ranks the same as an exact value
  request: {url: "http://example.com/rank", headers: {x-zone: a}}
  expect: {backend: "default/list:80"}
- name: a list counts as one header, whatever its length
  request: {url: "http://example.com/rank", headers: {x-zone: b, x-tier: "1"}}
  expect: {backend: "default/two:80"}
