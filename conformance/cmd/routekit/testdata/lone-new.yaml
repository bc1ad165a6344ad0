apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: blog}
spec:
  parentRefs: [{name: edge}]
  hostnames: [blog.example.com]
  rules:
  - matches: [{path: {value: /posts}}]
    backendRefs: [{name: posts, port: 80}]
    timeouts: {request: 5s}
  - matches: [{path: {value: /about}, headers: [{name: x-beta, value: "1"}]}]
    backendRefs: [{name: pages, port: 80}]
  - matches: [{path: {value: /feed}}, {path: {value: /rss}}]
    filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x-feed, value: atom}]}}]
    backendRefs: [{name: feed, port: 80, weight: 3}, {name: feed-v2, port: 80}]
