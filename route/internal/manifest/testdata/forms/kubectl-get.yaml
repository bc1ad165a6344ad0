apiVersion: v1
items:
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: '{"kind":"HTTPRoute"}

        '
      note: café / 🛒
    creationTimestamp: null
    finalizers:
    - example.com/keep
    managedFields:
    - fieldsV1:
        f:spec:
          .: {}
      manager: kubectl
    name: shop
    namespace: default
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
  status:
    parents: null
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: '{"kind":"Service"}

        '
    creationTimestamp: null
    finalizers:
    - example.com/keep
    managedFields:
    - fieldsV1:
        f:spec:
          .: {}
      manager: kubectl
    name: web
    namespace: default
  spec:
    ports:
    - port: 8080
  status:
    loadBalancer: {}
kind: List
metadata:
  resourceVersion: ''
