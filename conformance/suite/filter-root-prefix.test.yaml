# Replacing the prefix "/", and prefixes that were normalised.
level: choice
feature: rewrite
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: mount}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [mount.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /}}]
      filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /x}}}]
      backendRefs: [{name: web, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: same}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [same.example.com]
    rules:
    - filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /}}}]
      backendRefs: [{name: web, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: escaped}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [escaped.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: "/%7euser"}}]
      filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /home}}}]
      backendRefs: [{name: web, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: redirect}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [redirect.example.com]
    rules:
    - {filters: [{type: RequestRedirect, requestRedirect: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /x}}}]}
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
tests:
- name: the root becomes the replacement with a slash
  request: {url: "http://mount.example.com/"}
  expect: {forwarded: {uri: /x/}}
- name: a path goes below the replacement
  request: {url: "http://mount.example.com/a/b"}
  expect: {forwarded: {uri: /x/a/b}}
- name: the root replaced by the root changes nothing
  request: {url: "http://same.example.com/a/"}
  expect: {forwarded: {uri: /a/}}
- name: a prefix is replaced in its normal form
  request: {url: "http://escaped.example.com/~user/a"}
  expect: {forwarded: {uri: /home/a}}
- name: a redirect replaces the root in the same way
  feature: redirect
  request: {url: "http://redirect.example.com/"}
  expect: {response: {headers: {location: "http://redirect.example.com/x/"}}}
