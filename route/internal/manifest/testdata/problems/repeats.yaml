# A repeated key or object loses something, unless the copies are equal.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: key}
spec:
  hostnames: [a]
  hostnames: [b]
  rules:
  - backendRefs:
    - name: a
      port: 80
      name: b
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: no-separator}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: lost}
spec:
  hostnames: [a]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: foreign, labels: {a: b, a: c}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: same}
spec:
  rules: [{}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: same}
spec:
  rules: [{matches: [{path: {value: /}}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: twice}
spec:
  hostnames: [a]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: twice}
spec:
  hostnames: [b]
