# Rewrites, redirects and header edits together.
level: choice
feature: rewrite
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: http, port: 80, protocol: HTTP}
    - {name: alt, port: 8080, protocol: HTTP}
    - {name: secure, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: rewrite}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [app.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /shop/}}]
      filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /}}}]
      backendRefs: [{name: a, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /repo}}]
      filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /r}}}]
      backendRefs: [{name: a, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /old}}]
      filters:
      - type: URLRewrite
        urlRewrite: {path: {type: ReplaceFullPath, replaceFullPath: /ui/}, hostname: inner.example.com}
      backendRefs: [{name: a, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /}}]
      filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /site}}}]
      backendRefs: [{name: a, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: redirect}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [go.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /tls}}]
      filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]
    - matches: [{path: {type: PathPrefix, value: /host}}]
      filters: [{type: RequestRedirect, requestRedirect: {hostname: new.example.com, statusCode: 301}}]
    - matches: [{path: {type: PathPrefix, value: /old}}]
      filters:
      - {type: RequestRedirect, requestRedirect: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /new}}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: headers}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [h.example.com]
    rules:
    - filters:
      - {type: RequestHeaderModifier, requestHeaderModifier: {add: [{name: X-Tag, value: two}], remove: [X-Drop]}}
      - type: ResponseHeaderModifier
        responseHeaderModifier: {set: [{name: Cache-Control, value: "public, max-age=60"}]}
      - {type: RequestMirror, requestMirror: {backendRef: {name: shadow, port: 80}, percent: 20}}
      backendRefs:
      - name: a
        port: 80
        weight: 2
        filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x-rev, value: a}]}}]
      - name: b
        port: 80
        weight: 1
        filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x-rev, value: b}]}}]
tests:
- name: stripping a prefix leaves one slash
  request: {url: "http://app.example.com/shop/cart"}
  expect: {forwarded: {uri: /cart}}
- name: or just the root
  request: {url: "http://app.example.com/shop"}
  expect: {forwarded: {uri: /}}
- name: replacing the root prefix keeps the slash
  request: {url: "http://app.example.com/cart"}
  expect: {forwarded: {uri: /site/cart}}
- name: escapes survive a rewrite
  request: {url: "http://app.example.com/repo/team%2Fapp%20x"}
  expect: {forwarded: {uri: "/r/team%2Fapp%20x"}}
- name: the query survives byte for byte
  request: {url: "http://app.example.com/old?b=2&a=%7e"}
  expect: {forwarded: {uri: "/ui/?b=2&a=%7e", host: inner.example.com}}
- name: a scheme brings its own port
  feature: redirect
  request: {url: "http://go.example.com:8080/tls?x=1"}
  expect: {status: 302, response: {headers: {location: "https://go.example.com/tls?x=1"}}}
- name: without a scheme the port is the listener's
  feature: redirect
  request: {url: "http://go.example.com:9999/old/a", port: 8080}
  expect: {status: 302, response: {headers: {location: "http://go.example.com:8080/new/a"}}}
- name: without a scheme the request's is kept
  feature: redirect
  request: {url: "https://go.example.com/host"}
  expect: {status: 301, response: {headers: {location: "https://new.example.com/host"}}}
- name: header edits and a mirror
  feature: mirror
  request: {url: "http://h.example.com/", headers: {X-Tag: one, X-Drop: "1"}}
  expect:
    forwarded: {headers: {x-tag: "one,two", x-drop: null, x-rev: a}}
    response: {headers: {cache-control: "public, max-age=60"}}
    mirrors: {"default/shadow:80": 20}
- name: each backend gets its own filters
  feature: backend-filter
  request: {url: "http://h.example.com/", via: "default/b:80"}
  expect: {forwarded: {headers: {x-rev: b}}}
