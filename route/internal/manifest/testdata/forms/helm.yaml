---
# Source: shop/templates/empty.yaml
---
# Source: shop/templates/route.yaml
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop
  annotations:
    note: "café / 🛒"
  labels:
spec:
  hostnames:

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
--- # the workload
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {a: b, a: c}}
spec: {replicas: "${REPLICAS}"}
---
null
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - port: 8080
  selector: {app: web}
---
