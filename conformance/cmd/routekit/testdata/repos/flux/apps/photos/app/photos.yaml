apiVersion: v1
kind: Service
metadata: {name: photos}
spec: {ports: [{name: web, port: 80}, {name: upload, port: 2283}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: photos}
spec:
  parentRefs: [{name: edge, namespace: network}]
  hostnames: ["${SECRET_HOST}.${DOMAIN}"]
  rules:
  - backendRefs: [{name: photos, port: 80}]
