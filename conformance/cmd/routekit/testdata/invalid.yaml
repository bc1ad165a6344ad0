apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: typo}
spec:
  parentRefs: [{name: edge}]
  hostname: [a.example.com]
  rules: [{backendRefs: [{name: web, port: "80"}]}]
