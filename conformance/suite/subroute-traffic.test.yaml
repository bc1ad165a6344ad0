# How a Knative Route divides its traffic.
level: proposal
feature: subroute
strict: true
manifests: [cluster.yaml]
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
  metadata: {name: shop}
  spec:
    traffic:
    - {tag: old, revisionName: shop-1, percent: 30}
    - {revisionName: shop-1, percent: 30}
    - {tag: new, configurationName: shop, percent: 40}
    - {tag: dark, revisionName: shop-3, percent: 0}
- apiVersion: serving.knative.dev/v1
  kind: Configuration
  metadata: {name: shop}
  status: {latestReadyRevisionName: shop-2, latestCreatedRevisionName: shop-9}
- {apiVersion: v1, kind: Service, metadata: {name: shop-2}, spec: {ports: [{port: 80}]}}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: plain, namespace: team}
  spec: {traffic: [{revisionName: plain-1, percent: 100}]}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: no-revision}
  spec: {traffic: [{tag: ok, revisionName: shop-1, percent: 50}, {revisionName: missing, percent: 50}]}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: no-configuration}
  spec: {traffic: [{configurationName: missing, percent: 100}]}
- {apiVersion: v1, kind: Service, metadata: {name: shop-1}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: shop-3}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: plain-1, namespace: team}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Namespace, metadata: {name: infra}}
- {apiVersion: v1, kind: Namespace, metadata: {name: knative-serving}}
tests:
- name: the main host adds up repeated revisions
  request: {url: "http://shop.default.example.com/a", gateway: infra/outer}
  expect: {split: {"default/shop-1:80": 60, "default/shop-2:80": 40}}
- name: each share names its revision and namespace
  request: {url: "http://shop.default.example.com/", via: "default/shop-2:80", gateway: infra/outer}
  expect: {forwarded: {headers: {knative-serving-revision: shop-2, knative-serving-namespace: default}}}
- name: a client cannot set the revision header
  request:
    url: "http://old-shop.default.example.com/"
    headers: {Knative-Serving-Revision: shop-3}
    gateway: infra/outer
  expect: {backend: "default/shop-1:80", forwarded: {headers: {knative-serving-revision: shop-1}}}
- name: a tag's host sends everything to its target
  request: {url: "http://old-shop.default.example.com/a?b", gateway: infra/outer}
  expect: {backend: "default/shop-1:80", forwarded: {uri: "/a?b"}}
- name: a configuration resolves to its latest ready revision
  request: {url: "http://new-shop.default.example.com/", gateway: infra/outer}
  expect: {backend: "default/shop-2:80"}
- name: a tag serves at 0 percent
  request: {url: "http://dark-shop.default.example.com/", gateway: infra/outer}
  expect: {backend: "default/shop-3:80"}
- name: an unknown tag has no host
  request: {url: "http://other-shop.default.example.com/", gateway: infra/outer}
  expect: {status: 404}
- name: the tag header does nothing by default
  request: {url: "http://shop.default.example.com/", headers: {Knative-Serving-Tag: dark}, gateway: infra/outer}
  expect: {split: {"default/shop-1:80": 60, "default/shop-2:80": 40}}
- name: a resolved Route is ready
  object: Route/default/shop
  expect: {conditions: {Ready: "True", AllTrafficAssigned: "True"}}
- name: status has a URL for the Route and each tag
  object: Route/default/shop
  expect:
    url: "http://shop.default.example.com"
    urls:
      old: "http://old-shop.default.example.com"
      new: "http://new-shop.default.example.com"
      dark: "http://dark-shop.default.example.com"
- name: the host and the backend follow the Route's namespace
  request: {url: "http://plain.team.example.com/", gateway: infra/outer}
  expect: {backend: "team/plain-1:80", forwarded: {headers: {knative-serving-namespace: team}}}
- name: untagged targets have no URL
  object: Route/team/plain
  expect: {url: "http://plain.team.example.com", urls: null}
- name: a host serves inside by name and namespace
  request: {url: "http://dark-shop.default/", gateway: infra/inner}
  expect: {backend: "default/shop-3:80"}
- name: a host serves inside under svc
  request: {url: "http://dark-shop.default.svc/", gateway: infra/inner}
  expect: {backend: "default/shop-3:80"}
- name: a host serves inside under the cluster's domain
  request: {url: "http://dark-shop.default.svc.cluster.local/", gateway: infra/inner}
  expect: {backend: "default/shop-3:80"}
- name: inner names do not serve outside
  request: {url: "http://shop.default.svc.cluster.local/", gateway: infra/outer}
  expect: {status: 404}
- name: a missing revision fails the Route
  object: Route/default/no-revision
  expect: {conditions: {AllTrafficAssigned: False/RevisionMissing, Ready: "False"}}
- name: a failed Route does not serve even its good tags
  request: {url: "http://ok-no-revision.default.example.com/", gateway: infra/outer}
  expect: {status: 404}
- name: a missing configuration fails the Route
  object: Route/default/no-configuration
  expect: {conditions: {AllTrafficAssigned: False/ConfigurationMissing, Ready: "False"}}
