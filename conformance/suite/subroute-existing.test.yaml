# Routes beside what an earlier run of a controller left, with tag-header routing on.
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
    external-gateways: "- {class: example, gateway: infra/outer, supported-features: [HTTPRouteRequestTimeout]}"
    local-gateways: "- {class: example, gateway: infra/inner, service: infra/proxy}"
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-domain, namespace: knative-serving}
  data: {example.com: "", svc.cluster.local: "selector: {app: secret}", _example: "# help text"}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-features, namespace: knative-serving}
  data: {tag-header-based-routing: ENABLED}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: shop, uid: "1"}
  spec: {traffic: [{revisionName: shop-1, percent: 100}, {tag: next, revisionName: shop-2}]}
- apiVersion: v1
  kind: Service
  metadata:
    name: next-shop
    labels: {serving.knative.dev/visibility: cluster-local}
    ownerReferences: &shop [{apiVersion: serving.knative.dev/v1, kind: Route, name: shop, uid: "1", controller: true}]
  spec: {clusterIP: None}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: left-over, ownerReferences: *shop}
  spec:
    parentRefs: [{name: outer, namespace: infra}]
    hostnames: [next-shop.default.example.com, gone-shop.default.example.com]
    rules: [{backendRefs: [{name: shop-2, port: 80}]}]
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: reborn, uid: "3"}
  spec: {traffic: [{revisionName: reborn-1, percent: 100}]}
- apiVersion: v1
  kind: Service
  metadata:
    name: reborn
    ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Route, name: reborn, uid: "2", controller: true}]
  spec: {clusterIP: None}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: twice}
  spec: {traffic: [{configurationName: absent, percent: 100}]}
- {apiVersion: v1, kind: Service, metadata: {name: twice}, spec: {ports: [{port: 80}]}}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: vault, labels: {app: secret}}
  spec: {traffic: [{tag: v1, revisionName: vault-1, percent: 100}]}
tests:
- name: the left-over HTTPRoute of a newly hidden tag does not serve
  request: {url: "http://next-shop.default.example.com/", gateway: infra/outer}
  expect: {status: 404}
- name: the left-over HTTPRoute of a removed tag does not serve
  request: {url: "http://gone-shop.default.example.com/", gateway: infra/outer}
  expect: {status: 404}
- name: the older label on a placeholder hides its tag from the header
  request: {url: "http://shop.default.example.com/", headers: {Knative-Serving-Tag: next}, gateway: infra/outer}
  expect: {backend: "default/shop-1:80"}
- name: the main host's inner name does not select a hidden tag from outside
  request: {url: "http://shop.default.svc.cluster.local/", headers: {Knative-Serving-Tag: next}, gateway: infra/outer}
  expect: {status: 404}
- name: a target without a percent has none, and serves by its tag
  request: {url: "http://next-shop.default.svc:80/", gateway: infra/inner}
  expect: {backend: "default/shop-2:80", forwarded: {headers: {knative-serving-revision: shop-2}}}
- name: a placeholder of an earlier Route of the same name is not the new one's
  object: Route/default/reborn
  expect: {conditions: {Ready: False/NotOwned}}
- name: a lost name does not hide an unresolved target
  object: Route/default/twice
  expect: {conditions: {AllTrafficAssigned: False/ConfigurationMissing, Ready: "False"}}
- name: a selector for the cluster's own domain hides a Route
  object: Route/default/vault
  expect: {url: "http://vault.default.svc.cluster.local", urls: {v1: "http://v1-vault.default.svc.cluster.local"}}
- name: such a Route is not served outside
  request: {url: "http://vault.default.svc.cluster.local/", gateway: infra/outer}
  expect: {status: 404}
