apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: warnings}
spec:
  parentRefs: [{name: edge}]
  hostnames: [a.example.com]
  rules:
  - matches: [{cookies: [{name: beta, value: "1"}]}]
    backendRefs: [{name: beta, port: 80}]
  - matches: [{path: {value: /docs}}]
    backendRefs: [{name: web, port: 80}]
  - matches: [{path: {value: /docs/}}]
    backendRefs: [{name: web, port: 80}]
  - matches: [{path: {type: Exact, value: /loop}}]
    filters: [{type: RequestRedirect, requestRedirect: {path: {type: ReplaceFullPath, replaceFullPath: /loop}}}]
