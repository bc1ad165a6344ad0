# YAML types values as kubectl does.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: types}
spec:
  hostnames: a.example.com
  parentRefs: {name: edge}
  rules:
  - backendRefs: [{name: a, port: "80", weight: 0.5}, {name: b, port: http}, null]
    timeouts: {request: 30}
    matches:
    - headers:
      - {name: a, value: 1.0}
      - {name: b, value: yes}
      - {name: c, value: true}
      - {name: d, value: !important }
      path:
      - value: /a
    filters: [{type: CORS, cors: {allowCredentials: "true"}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: octal}
spec:
  parentRefs: [{name: edge, port: 0443}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: keys
  labels: {on: a, 010: b, 10: c, version: 2}
spec: {}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: time, creationTimestamp: yesterday}
spec: {}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: merge}
spec:
  parentRefs:
  - &edge {name: edge, sectionName: a}
  - {sectionName: b, <<: *edge}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: bad-merge}
spec:
  parentRefs: [{<<: edge}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: blanks}
spec:
  hostnames:
  rules:
  - matches:
    - path:
        type: null
        value: #/cart
    backendRefs: [{name: a, port: +010, weight: 0_10}]
