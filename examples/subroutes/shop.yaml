apiVersion: serving.knative.dev/v1
kind: Route
metadata: {name: shop, uid: 8f1c0d52}
spec:
  traffic:
  - {revisionName: shop-1, percent: 90}
  - {revisionName: shop-2, percent: 10, tag: beta}
  - {revisionName: shop-3, percent: 0, tag: next}
---
# The placeholder of the tag "next". Its label hides that tag from outside.
apiVersion: v1
kind: Service
metadata:
  name: next-shop
  labels: {networking.knative.dev/visibility: cluster-local}
  ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Route, name: shop, uid: 8f1c0d52}]
spec: {clusterIP: None}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: config-domain, namespace: knative-serving}
data: {example.com: ""}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: config-gateway, namespace: knative-serving}
data:
  external-gateways: "- gateway: infra/outer"
  local-gateways: "- gateway: infra/inner"
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: outer, namespace: infra}
spec:
  gatewayClassName: example
  listeners: [{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: inner, namespace: infra}
spec:
  gatewayClassName: example
  listeners: [{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}]
status:
  addresses: [{type: Hostname, value: inner.infra.svc.cluster.local}]
