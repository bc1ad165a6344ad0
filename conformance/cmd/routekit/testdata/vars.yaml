apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: "${GATEWAY}"}]
  rules:
  - matches: [{path: {value: /a/b}}]
    backendRefs:
    - name: web
      port: ${SHOP_PORT}
