# QueryParamModifier (GEP-2895).
level: proposal
feature: query-filter
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: query}
  spec:
    parentRefs: [{name: edge}]
    rules:
    - matches: [{path: {type: PathPrefix, value: /set}}]
      filters: [{type: QueryParamModifier, queryParamModifier: {set: [{name: lang, value: en}]}}]
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /add}}]
      filters: [{type: QueryParamModifier, queryParamModifier: {add: [{name: a, value: "1"}, {name: b, value: "2"}]}}]
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /remove}}]
      filters: [{type: QueryParamModifier, queryParamModifier: {remove: [debug]}}]
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /escape}}]
      filters:
      - type: QueryParamModifier
        queryParamModifier: {set: [{name: s, value: "x&y=z"}], add: [{name: t, value: "a b/é~"}]}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /matched}, queryParams: [{name: key, value: "1"}]}]
      filters: [{type: QueryParamModifier, queryParamModifier: {remove: [key]}}]
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /before}}]
      filters:
      - {type: QueryParamModifier, queryParamModifier: {remove: [debug]}}
      - {type: RequestRedirect, requestRedirect: {hostname: example.org}}
    - matches: [{path: {type: PathPrefix, value: /after}}]
      filters:
      - {type: RequestRedirect, requestRedirect: {hostname: example.org}}
      - {type: QueryParamModifier, queryParamModifier: {remove: [debug]}}
    - matches: [{path: {type: PathPrefix, value: /rewrite}}]
      filters:
      - {type: QueryParamModifier, queryParamModifier: {add: [{name: v, value: "2"}]}}
      - {type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /new}}}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /backend}}]
      filters: [{type: QueryParamModifier, queryParamModifier: {add: [{name: via, value: rule}]}}]
      backendRefs:
      - name: a
        port: 80
        filters: [{type: QueryParamModifier, queryParamModifier: {set: [{name: via, value: backend}]}}]
      - {name: b, port: 80}
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: b}, spec: {ports: [{port: 80}]}}
tests:
- name: set replaces a value in place
  request: {url: "http://example.com/set?a=1&lang=de&z=2"}
  expect: {forwarded: {uri: "/set?a=1&lang=en&z=2"}}
- name: set keeps the first occurrence and drops the others
  request: {url: "http://example.com/set?lang=de&a=1&lang=fr"}
  expect: {forwarded: {uri: "/set?lang=en&a=1"}}
- name: set gives a bare name its value
  request: {url: "http://example.com/set?lang"}
  expect: {forwarded: {uri: "/set?lang=en"}}
- name: set does nothing when the parameter is absent
  request: {url: "http://example.com/set?a=1"}
  expect: {forwarded: {uri: "/set?a=1"}}
- name: set adds no question mark to an empty query
  request: {url: "http://example.com/set"}
  expect: {forwarded: {uri: /set}}
- name: names are case-sensitive
  request: {url: "http://example.com/set?Lang=de"}
  expect: {forwarded: {uri: "/set?Lang=de"}}
- name: add starts a query, in the order listed
  request: {url: "http://example.com/add"}
  expect: {forwarded: {uri: "/add?a=1&b=2"}}
- name: add appends beside an existing value
  request: {url: "http://example.com/add?b=0"}
  expect: {forwarded: {uri: "/add?b=0&a=1&b=2"}}
- name: remove drops every occurrence
  request: {url: "http://example.com/remove?debug=1&a=1&debug&debug=2"}
  expect: {forwarded: {uri: "/remove?a=1"}}
- name: remove finds an escaped name
  request: {url: "http://example.com/remove?%64ebug=1&a=1"}
  expect: {forwarded: {uri: "/remove?a=1"}}
- name: remove leaves longer names alone
  request: {url: "http://example.com/remove?debugger=1&a=debug"}
  expect: {forwarded: {uri: "/remove?debugger=1&a=debug"}}
- name: an emptied query loses its question mark
  request: {url: "http://example.com/remove?debug=1"}
  expect: {forwarded: {uri: /remove}}
- name: untouched pairs keep their bytes and order
  request: {url: "http://example.com/remove?z=%7e&debug&b=+&a&c=%zz&d=1;2"}
  expect: {forwarded: {uri: "/remove?z=%7e&b=+&a&c=%zz&d=1;2"}}
- name: new values are escaped
  request: {url: "http://example.com/escape?s=0"}
  expect: {forwarded: {uri: "/escape?s=x%26y%3Dz&t=a+b%2F%C3%A9~"}}
- name: a parameter is matched before it is removed
  request: {url: "http://example.com/matched?key=1"}
  expect: {backend: "default/web:80", forwarded: {uri: /matched}}
- name: a later redirect sees the edited query
  request: {url: "http://example.com/before?debug=1&a=1"}
  expect: {response: {headers: {location: "http://example.org/before?a=1"}}}
- name: an earlier redirect sees the query as sent
  request: {url: "http://example.com/after?debug=1"}
  expect: {response: {headers: {location: "http://example.org/after?debug=1"}}}
- name: a rewrite keeps the edited query
  request: {url: "http://example.com/rewrite/a"}
  expect: {forwarded: {uri: "/new/a?v=2"}}
- name: a backend's filter sees the rule's edits
  request: {url: "http://example.com/backend", via: "default/a:80"}
  expect: {forwarded: {uri: "/backend?via=backend"}}
- name: a backend's filter leaves the other backend alone
  request: {url: "http://example.com/backend", via: "default/b:80"}
  expect: {forwarded: {uri: "/backend?via=rule"}}
