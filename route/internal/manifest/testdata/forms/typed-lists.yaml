apiVersion: gateway.networking.k8s.io/v1
items:
- metadata:
    annotations:
      note: café / 🛒
    name: shop
  spec:
    parentRefs:
    - name: edge
    rules:
    - backendRefs:
      - name: web
        port: 8080
      filters:
      - cors:
          allowCredentials: true
        type: CORS
      matches:
      - headers:
        - name: since
          value: '2024-01-31'
        path:
          value: /cart
    - backendRefs:
      - name: web
        port: 8080
        weight: 1000
kind: HTTPRouteList
---
apiVersion: v1
items:
- metadata:
    name: web
  spec:
    ports:
    - port: 8080
kind: ServiceList
---
apiVersion: v1
kind: PodList
items: [{metadata: {name: a}}]
---
apiVersion: v1
kind: List
items: []
