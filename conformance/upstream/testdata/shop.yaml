# A small site. Each test fills in $NAME, and so gets its own namespace, class and controller.
apiVersion: v1
kind: Namespace
metadata: {name: $NAME}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: $NAME}
spec: {controllerName: example.com/$NAME}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: $NAME}
spec:
  gatewayClassName: $NAME
  infrastructure: {labels: {team: shop}}
  allowedListeners: {namespaces: {from: Same}}
  listeners: [{name: http, protocol: HTTP, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: extra, namespace: $NAME}
spec:
  parentRef: {name: edge}
  listeners: [{name: udp, protocol: UDP, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop, namespace: $NAME}
spec:
  parentRefs: [{name: edge}]
  hostnames: [shop.test]
  rules:
  - backendRefs: [{name: v1, port: 80}]
  - matches: [{path: {value: /new}}]
    backendRefs: [{name: v2, port: 80}]
  - matches: [{path: {value: /broken}}]
    backendRefs: [{name: missing, port: 80}]
  - matches: [{path: {value: /secure}}]
    backendRefs: [{name: v2, port: 443}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: secure, namespace: $NAME}
spec:
  targetRefs: [{group: "", kind: Service, name: v2, sectionName: https}]
  validation:
    hostname: shop.test
    caCertificateRefs: [{group: "", kind: ConfigMap, name: missing}]
---
apiVersion: v1
kind: Service
metadata: {name: v1, namespace: $NAME}
spec:
  selector: {app: v1}
  ports: [{name: http, port: 80, targetPort: 3000}]
---
apiVersion: v1
kind: Service
metadata: {name: v2, namespace: $NAME}
spec:
  selector: {app: v2}
  ports: [{name: http, port: 80, targetPort: 3000}, {name: https, port: 443, targetPort: 8443}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: v1, namespace: $NAME}
spec:
  selector: {matchLabels: {app: v1}}
  template:
    metadata: {labels: {app: v1}}
    spec:
      containers:
      - {name: echo, image: echo-basic, env: [{name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: v2, namespace: $NAME}
spec:
  selector: {matchLabels: {app: v2}}
  template:
    metadata: {labels: {app: v2}}
    spec:
      containers:
      - {name: echo, image: echo-basic, env: [{name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}
