apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: faults}
spec:
  parentRefs: [{name: edge}]
  rules:
  - matches: [{path: {type: RegularExpression, value: "/item/(["}}]
    backendRefs: [{name: web, port: 80}]
  - matches: [{path: {value: /half}}]
    backendRefs: [{name: web, port: 80}, {name: db, namespace: data, port: 80}]
  - matches: [{path: {value: /empty}}]
