%YAML 1.2
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop
  annotations:
    note: "café / 🛒"
spec:
  parentRefs:
  - name: edge
  rules:
  - matches:
    - path:
        value: /cart
      headers:
      - name: since
        value: "2024-01-31"
    filters:
    - type: CORS
      cors:
        allowCredentials: true
    backendRefs:
    - name: web
      port: 8080
  - backendRefs:
    - name: web
      port: 8080
      weight: 1000
...
%YAML 1.1
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - port: 8080
...
