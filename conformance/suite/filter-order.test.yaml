# A rule's filters run in order, then the chosen backend's.
level: choice
feature: filter-order
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: order}
  spec:
    parentRefs: [{name: edge}]
    rules:
    - matches: [{path: {type: PathPrefix, value: /set}}]
      filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x, value: rule}]}}]
      backendRefs:
      - name: a
        port: 80
        filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x, value: backend}]}}]
    - matches: [{path: {type: PathPrefix, value: /add}}]
      filters:
      - {type: RequestHeaderModifier, requestHeaderModifier: {add: [{name: x, value: rule}]}}
      - {type: ResponseHeaderModifier, responseHeaderModifier: {add: [{name: "y", value: rule}]}}
      backendRefs:
      - name: a
        port: 80
        filters:
        - {type: RequestHeaderModifier, requestHeaderModifier: {add: [{name: x, value: backend}]}}
        - {type: ResponseHeaderModifier, responseHeaderModifier: {add: [{name: "y", value: backend}]}}
    - matches: [{path: {type: PathPrefix, value: /remove}}]
      filters:
      - {type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x, value: rule}]}}
      - {type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: "y", value: rule}]}}
      backendRefs:
      - name: a
        port: 80
        filters:
        - {type: RequestHeaderModifier, requestHeaderModifier: {remove: [x]}}
        - {type: ResponseHeaderModifier, responseHeaderModifier: {remove: ["y"]}}
    - matches: [{path: {type: PathPrefix, value: /host/set}}]
      filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: host, value: inner.example.com}]}}]
      backendRefs: [{name: a, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /host/add}}]
      filters: [{type: RequestHeaderModifier, requestHeaderModifier: {add: [{name: Host, value: inner.example.com}]}}]
      backendRefs: [{name: a, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /host/remove}}]
      filters: [{type: RequestHeaderModifier, requestHeaderModifier: {remove: [Host]}}]
      backendRefs: [{name: a, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /host/rewrite-last}}]
      filters:
      - {type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: Host, value: header.example.com}]}}
      - {type: URLRewrite, urlRewrite: {hostname: rewrite.example.com}}
      backendRefs: [{name: a, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /host/header-last}}]
      filters:
      - {type: URLRewrite, urlRewrite: {hostname: rewrite.example.com}}
      - {type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: Host, value: header.example.com}]}}
      backendRefs: [{name: a, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /heaviest}}]
      backendRefs:
      - name: a
        port: 80
        filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x, value: a}]}}]
      - {name: missing, port: 80, weight: 9}
      - name: b
        port: 80
        weight: 2
        filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x, value: b}]}}]
      - name: c
        port: 80
        weight: 2
        filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x, value: c}]}}]
    - matches: [{path: {type: PathPrefix, value: /rewrite}}]
      backendRefs:
      - name: a
        port: 80
        filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /a}}}]
      - {name: b, port: 80}
    - matches: [{path: {type: PathPrefix, value: /redirect/before}}]
      filters:
      - {type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: "y", value: "1"}]}}
      - {type: RequestRedirect, requestRedirect: {scheme: https}}
    - matches: [{path: {type: PathPrefix, value: /redirect/after}}]
      filters:
      - {type: RequestRedirect, requestRedirect: {scheme: https}}
      - {type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: "y", value: "1"}]}}
    - matches: [{path: {type: PathPrefix, value: /connection}}]
      filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x-user, value: gateway}]}}]
      backendRefs: [{name: a, port: 80}]
- {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: b}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: c}, spec: {ports: [{port: 80}]}}
tests:
- name: a backend's set overrides the rule's
  request: {url: "http://example.com/set"}
  expect: {forwarded: {headers: {x: backend}}}
- name: a backend's add follows the rule's
  request: {url: "http://example.com/add", headers: {x: client}}
  expect: {forwarded: {headers: {x: "client,rule,backend"}}}
- name: response edits run in the same order
  request: {url: "http://example.com/add"}
  expect: {response: {headers: {"y": "rule,backend"}}}
- name: a backend's remove undoes the rule's set
  request: {url: "http://example.com/remove"}
  expect: {backend: "default/a:80", forwarded: {headers: {x: null}}, response: {headers: {"y": null}}}
- name: setting Host changes the forwarded host
  request: {url: "http://example.com/host/set"}
  expect: {forwarded: {host: inner.example.com}}
- name: adding Host does nothing
  request: {url: "http://example.com/host/add"}
  expect: {forwarded: {host: example.com}}
- name: removing Host does nothing
  request: {url: "http://example.com/host/remove"}
  expect: {forwarded: {host: example.com}}
- name: a rewrite after a Host header wins
  request: {url: "http://example.com/host/rewrite-last"}
  expect: {forwarded: {host: rewrite.example.com}}
- name: a Host header after a rewrite wins
  request: {url: "http://example.com/host/header-last"}
  expect: {forwarded: {host: header.example.com}}
- name: forwarded follows the first of the heaviest valid backends
  request: {url: "http://example.com/heaviest"}
  expect: {forwarded: {headers: {x: b}}}
- name: a backend may rewrite the matched prefix
  request: {url: "http://example.com/rewrite/x", via: "default/a:80"}
  expect: {forwarded: {uri: /a/x}}
- name: one backend's rewrite leaves the other alone
  request: {url: "http://example.com/rewrite/x", via: "default/b:80"}
  expect: {forwarded: {uri: /rewrite/x}}
- name: a response filter before a redirect edits it
  request: {url: "http://example.com/redirect/before"}
  expect: {status: 302, response: {headers: {"y": "1"}}}
- name: a response filter after a redirect edits it
  request: {url: "http://example.com/redirect/after"}
  expect: {status: 302, response: {headers: {"y": "1"}}}
- name: naming a header in Connection does not undo a filter
  request: {url: "http://example.com/connection", headers: {Connection: x-user}}
  expect: {forwarded: {headers: {x-user: gateway}}}
