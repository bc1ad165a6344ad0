apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: ${APP}
spec:
  parentRefs:
  - {name: edge, namespace: network, sectionName: https}
  hostnames: ["${SUBDOMAIN:=${APP}}.${DOMAIN}"]
  rules:
  - backendRefs:
    - name: ${APP}
      port: ${PORT}
