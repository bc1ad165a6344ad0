# Knative Routes with public, hidden and contested tags.
level: proposal
feature: subroute
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: outer, namespace: infra}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: inner, namespace: infra}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}]
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-gateway, namespace: knative-serving}
  data:
    external-gateways: "- {class: example, gateway: infra/outer}"
    local-gateways: "- {class: example, gateway: infra/inner}"
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-domain, namespace: knative-serving}
  data: {example.com: ""}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: shop, creationTimestamp: "2020-01-01T00:00:00Z", uid: "1"}
  spec:
    traffic:
    - {tag: stable, revisionName: shop-1, percent: 90}
    - {tag: beta, revisionName: shop-2, percent: 10}
    - {tag: next, revisionName: shop-3, percent: 0}
- apiVersion: v1
  kind: Service
  metadata:
    name: next-shop
    labels: {serving.knative.dev/route: shop, networking.knative.dev/visibility: cluster-local}
    ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Route, name: shop, uid: "1", controller: true}]
  spec: {type: ExternalName, externalName: inner.infra.svc.cluster.local}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: beta-shop, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec: {traffic: [{revisionName: other-1, percent: 100}]}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: private, labels: {networking.knative.dev/visibility: cluster-local}}
  spec: {traffic: [{tag: v1, revisionName: private-1, percent: 100}]}
tests:
- name: the main host splits
  request: {url: "http://shop.default.example.com/", gateway: infra/outer}
  expect:
    split: {"default/shop-1:80": 90, "default/shop-2:80": 10}
    forwarded: {headers: {knative-serving-revision: shop-1}}
- name: a tag host takes one revision
  request: {url: "http://beta-shop.default.example.com/", gateway: infra/outer}
  expect: {backend: "default/shop-2:80"}
- name: without tag-header routing a revision is not told its tag
  request: {url: "http://beta-shop.default.example.com/", gateway: infra/outer}
  expect: {forwarded: {headers: {knative-serving-tag: null}}}
- name: status gives each URL
  object: Route/default/shop
  expect:
    conditions: {Ready: "True"}
    url: "http://shop.default.example.com"
    urls:
      stable: "http://stable-shop.default.example.com"
      beta: "http://beta-shop.default.example.com"
      next: "http://next-shop.default.svc.cluster.local"
- name: a contested name stays with the older Route
  object: Route/default/beta-shop
  expect: {conditions: {Ready: False/NotOwned}}
- name: a labelled placeholder hides its tag
  request: {url: "http://next-shop.default.example.com/", gateway: infra/outer}
  expect: {status: 404}
- name: "which serves inside, even at 0 percent"
  request: {url: "http://next-shop.default.svc.cluster.local/", gateway: infra/inner}
  expect: {backend: "default/shop-3:80"}
- name: a labelled Route hides every host
  request: {url: "http://v1-private.default.example.com/", gateway: infra/outer}
  expect: {status: 404}
- name: and serves them inside
  request: {url: "http://v1-private.default.svc.cluster.local/", gateway: infra/inner}
  expect: {backend: "default/private-1:80"}
- name: public hosts serve inside too
  request: {url: "http://shop.default/", gateway: infra/inner}
  expect: {split: {"default/shop-1:80": 90, "default/shop-2:80": 10}}
