# explain http://shop.example.com:80/cart/1?v=2 x-env dev
# explain http://admin.example.com:80/
# explain http://shop.example.com:80/a/..%2Fb
# explain http://example.org:80/
# explain http://shop.example.com:81/
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: c
  listeners:
  - {name: wild, port: 80, protocol: HTTP, hostname: "*.example.com"}
  - {name: admin, port: 80, protocol: HTTP, hostname: admin.example.com}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop, creationTimestamp: "2020-01-01T00:00:00Z"}
spec:
  parentRefs: [{name: edge}]
  hostnames: [shop.example.com, store.example.com]
  rules:
  - matches:
    - path: {value: /}
    - {path: {value: /cart}, queryParams: [{name: v, value: "2"}]}
  - matches: [{path: {value: /cart}}]
  - matches: [{path: {value: /cart}, headers: [{name: x-env, value: prod}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: copy}
spec:
  parentRefs: [{name: edge}]
  hostnames: [shop.example.com]
  rules: [{matches: [{path: {value: /cart}, queryParams: [{name: v, value: "2"}]}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: rest}
spec: {parentRefs: [{name: edge, sectionName: wild}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: blog}
spec: {parentRefs: [{name: edge}], hostnames: [blog.example.com]}
