apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop, labels: {tier: public}}
spec:
  parentRefs: [{name: edge, sectionName: https}]
  hostnames: [shop.example.com]
  rules:
  - backendRefs:
    - {name: web, port: 80, weight: 9}
    - name: canary
      port: 80
      filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x-track, value: canary}]}}]
  - name: api
    matches: [{path: {value: /api}, method: POST, headers: [{name: x-version, value: "2"}]}]
    filters:
    - {type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /v2}}}
    - {type: RequestHeaderModifier, requestHeaderModifier: {remove: [x-debug]}}
    - {type: RequestMirror, requestMirror: {backendRef: {name: audit, port: 80}, percent: 5}}
    backendRefs: [{name: api, port: 8080}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: to-https}
spec:
  parentRefs: [{name: edge, sectionName: http}]
  rules: [{filters: [{type: RequestRedirect, requestRedirect: {scheme: https, statusCode: 301}}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata:
  name: cart
  annotations:
    external-dns.kubernetes.io/target: cdn.example.net
    external-dns.kubernetes.io/ttl: 1m
    external-dns.kubernetes.io/cloudflare-proxied: "true"
spec:
  parentRefs: [{name: edge, sectionName: https}]
  hostnames: [rpc.example.com]
  rules: [{matches: [{method: {service: shop.Cart}}], backendRefs: [{name: cart, port: 9000}]}]
