# Hidden hosts, with tag-header routing on.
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
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-features, namespace: knative-serving}
  data: {tag-header-based-routing: Enabled}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: shop, uid: "1"}
  spec:
    traffic:
    - {revisionName: shop-1, percent: 100}
    - {tag: beta, revisionName: shop-2, percent: 0}
    - {tag: secret, revisionName: shop-3, percent: 0}
- apiVersion: v1
  kind: Service
  metadata:
    name: secret-shop
    labels: {serving.knative.dev/route: shop, networking.knative.dev/visibility: cluster-local}
    ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Route, name: shop, uid: "1", controller: true}]
  spec: {type: ExternalName, externalName: inner.infra.svc.cluster.local}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: back, uid: "2"}
  spec: {traffic: [{revisionName: back-1, percent: 100}, {tag: front, revisionName: back-2, percent: 0}]}
- apiVersion: v1
  kind: Service
  metadata:
    name: back
    labels: {serving.knative.dev/route: back, networking.knative.dev/visibility: cluster-local}
    ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Route, name: back, uid: "2", controller: true}]
  spec: {type: ExternalName, externalName: inner.infra.svc.cluster.local}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: legacy, labels: {serving.knative.dev/visibility: cluster-local}}
  spec: {traffic: [{tag: v1, revisionName: legacy-1, percent: 100}]}
tests:
- name: the tag header selects a tag
  request: {url: "http://shop.default.example.com/", headers: {Knative-Serving-Tag: beta}, gateway: infra/outer}
  expect: {backend: "default/shop-2:80"}
- name: an unknown tag takes the main split
  request: {url: "http://shop.default.example.com/", headers: {Knative-Serving-Tag: other}, gateway: infra/outer}
  expect: {backend: "default/shop-1:80"}
- name: a hidden tag takes the main split from outside
  request: {url: "http://shop.default.example.com/", headers: {Knative-Serving-Tag: secret}, gateway: infra/outer}
  expect: {backend: "default/shop-1:80"}
- name: the tag header selects a hidden tag from inside
  request: {url: "http://shop.default.svc.cluster.local/", gateway: infra/inner, headers: {Knative-Serving-Tag: secret}}
  expect: {backend: "default/shop-3:80"}
- name: the tag header does nothing on a tag's host
  request: {url: "http://beta-shop.default.example.com/", headers: {Knative-Serving-Tag: secret}, gateway: infra/outer}
  expect: {backend: "default/shop-2:80"}
- name: a hidden tag has no public host
  request: {url: "http://secret-shop.default.example.com/", gateway: infra/outer}
  expect: {status: 404}
- name: a hidden tag's inner name does not serve outside
  request: {url: "http://secret-shop.default.svc.cluster.local/", gateway: infra/outer}
  expect: {status: 404}
- name: a hidden tag serves inside
  request: {url: "http://secret-shop.default/", gateway: infra/inner}
  expect: {backend: "default/shop-3:80"}
- name: only the hidden tag's URL is an inner one
  object: Route/default/shop
  expect:
    url: "http://shop.default.example.com"
    urls: {beta: "http://beta-shop.default.example.com", secret: "http://secret-shop.default.svc.cluster.local"}
- name: a label on the main placeholder hides the main host
  request: {url: "http://back.default.example.com/", gateway: infra/outer}
  expect: {status: 404}
- name: a hidden main host leaves its tags public
  request: {url: "http://front-back.default.example.com/", gateway: infra/outer}
  expect: {backend: "default/back-2:80"}
- name: a hidden main host has an inner URL
  object: Route/default/back
  expect: {url: "http://back.default.svc.cluster.local"}
- name: the older label hides a Route too
  request: {url: "http://legacy.default.example.com/", gateway: infra/outer}
  expect: {status: 404}
- name: a hidden Route has inner URLs only
  object: Route/default/legacy
  expect:
    conditions: {Ready: "True"}
    url: "http://legacy.default.svc.cluster.local"
    urls: {v1: "http://v1-legacy.default.svc.cluster.local"}
