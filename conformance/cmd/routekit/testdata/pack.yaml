apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: beta, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - matches: [{cookies: [{name: tier, value: "${TIER}"}]}]
    backendRefs: [{name: beta, port: 80}]
