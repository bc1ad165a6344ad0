# Names that are contested or do not fit.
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
  metadata: {name: z-older, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec: {traffic: [{tag: a, revisionName: older-1, percent: 100}]}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: a-z-older, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec: {traffic: [{tag: other, revisionName: newer-1, percent: 100}]}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: first, creationTimestamp: "2020-01-01T00:00:00Z", uid: "1"}
  spec: {traffic: [{tag: b, revisionName: first-1, percent: 100}]}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: b-first, creationTimestamp: "2021-01-01T00:00:00Z", uid: "2"}
  spec: {traffic: [{revisionName: holder-1, percent: 100}]}
- apiVersion: v1
  kind: Service
  metadata:
    name: b-first
    labels: {serving.knative.dev/route: b-first}
    ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Route, name: b-first, uid: "2", controller: true}]
  spec: {type: ExternalName, externalName: inner.infra.svc.cluster.local}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: squatted}
  spec: {traffic: [{tag: c, revisionName: squatted-1, percent: 100}]}
- {apiVersion: v1, kind: Service, metadata: {name: c-squatted}, spec: {ports: [{port: 80}]}}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: a-z-older, namespace: team, creationTimestamp: "2022-01-01T00:00:00Z"}
  spec: {traffic: [{revisionName: team-1, percent: 100}]}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: a-name-of-forty-characters-that-just-fits}
  spec: {traffic: [{tag: a-tag-that-makes-it-too-long, revisionName: long-1, percent: 100}]}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: crowded}
  spec:
    traffic:
    - {revisionName: r1, percent: 5}
    - {revisionName: r2, percent: 5}
    - {revisionName: r3, percent: 5}
    - {revisionName: r4, percent: 5}
    - {revisionName: r5, percent: 5}
    - {revisionName: r6, percent: 5}
    - {revisionName: r7, percent: 5}
    - {revisionName: r8, percent: 5}
    - {revisionName: r9, percent: 5}
    - {revisionName: r10, percent: 5}
    - {revisionName: r11, percent: 5}
    - {revisionName: r12, percent: 5}
    - {revisionName: r13, percent: 5}
    - {revisionName: r14, percent: 5}
    - {revisionName: r15, percent: 5}
    - {revisionName: r16, percent: 5}
    - {revisionName: r17, percent: 20}
tests:
- name: the oldest Route gets a contested name
  request: {url: "http://a-z-older.default.example.com/", gateway: infra/outer}
  expect: {backend: "default/older-1:80"}
- name: the oldest Route stays ready
  object: Route/default/z-older
  expect: {conditions: {Ready: "True"}}
- name: the newer Route is not ready
  object: Route/default/a-z-older
  expect: {conditions: {Ready: False/NotOwned}}
- name: the newer Route serves none of its other hosts
  request: {url: "http://other-a-z-older.default.example.com/", gateway: infra/outer}
  expect: {status: 404}
- name: an owner reference beats age
  request: {url: "http://b-first.default.example.com/", gateway: infra/outer}
  expect: {backend: "default/holder-1:80"}
- name: the older Route loses to an owner reference
  object: Route/default/first
  expect: {conditions: {Ready: False/NotOwned}}
- name: a Route that loses a tag's name does not serve its main host
  request: {url: "http://first.default.example.com/", gateway: infra/outer}
  expect: {status: 404}
- name: a foreign Service keeps its name
  object: Route/default/squatted
  expect: {conditions: {Ready: False/NotOwned}}
- name: names are contested within a namespace only
  object: Route/team/a-z-older
  expect: {conditions: {Ready: "True"}}
- name: a name that is too long fails the Route
  object: Route/default/a-name-of-forty-characters-that-just-fits
  expect: {conditions: {Ready: "False"}}
- name: more than 16 revisions with traffic fail the Route
  object: Route/default/crowded
  expect: {conditions: {Ready: "False"}}
