apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: blog}
spec:
  parentRefs: [{name: edge}]
  hostnames: [blog.example.com]
  rules:
  - matches: [{path: {value: /posts}}]
    backendRefs: [{name: posts, port: 80}]
  - matches: [{path: {value: /posts/drafts}}]
    backendRefs: [{name: drafts, port: 80}]
  - matches: [{path: {value: /feed}}, {path: {value: /rss}}]
    backendRefs: [{name: feed, port: 80}]
