# Unknown fields come with a guess at what was meant.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: typos}
spec:
  parentRef: [{name: edge}]
  hostname: [a]
  rules:
  - backendRefs:
    - {name: a, prot: 80}
    - {Name: b, port: 80}
    - {name: c, port:80}
  - backends: []
    colour: red
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: levels}
spec:
  rules:
  - matches:
    - value: /a
      backendRefs: []
  - filters:
    - {type: RequestRedirect, requestRedirekt: {}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: values}
spec:
  rules:
  - matches:
    - {method: get, path: {type: Prefix, value: /a}}
    filters: [{type: Compress}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: Shop_1, namespce: a, labels: {"a b": c}}
hostnames: [a]
