# Knative Services, the ports of revisions, and the headers that revisions get.
level: proposal
feature: subroute
objects:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-domain, namespace: knative-serving}
  data: {example.com: ""}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-gateway, namespace: knative-serving}
  data: {external-gateways: "- gateway: infra/outer", local-gateways: "- gateway: infra/inner"}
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
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: rpc}
  spec: {traffic: [{revisionName: rpc-1, percent: 100}]}
- apiVersion: v1
  kind: Service
  metadata: {name: rpc-1}
  spec: {ports: [{name: http2, port: 81, appProtocol: kubernetes.io/h2c}, {name: https, port: 443}]}
- apiVersion: serving.knative.dev/v1
  kind: Service
  metadata: {name: hello}
  spec:
    template: {spec: {containers: [{image: hello}]}}
    traffic: [{revisionName: hello-1, percent: 100}, {revisionName: hello-2, tag: beta}]
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-features, namespace: knative-serving}
  data: {tag-header-based-routing: enabled}
- apiVersion: v1
  kind: Service
  metadata: {name: mixed-1}
  spec: {ports: [{name: https, port: 443}, {name: http, port: 80}]}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: mixed}
  spec: {traffic: [{revisionName: mixed-1, percent: 50}, {revisionName: rpc-1, percent: 50}]}
- apiVersion: serving.knative.dev/v1
  kind: Service
  metadata: {name: plain}
  spec: {template: {spec: {containers: [{image: app}]}}}
- apiVersion: serving.knative.dev/v1
  kind: Service
  metadata: {name: named}
  spec:
    template: {metadata: {name: named-blue}, spec: {containers: [{image: app}]}}
    traffic: [{latestRevision: true, percent: 10}, {revisionName: named-green, percent: 90}]
- apiVersion: serving.knative.dev/v1
  kind: Service
  metadata: {name: ready}
  spec: {template: {spec: {containers: [{image: app}]}}}
  status: {latestReadyRevisionName: ready-00007}
- apiVersion: serving.knative.dev/v1
  kind: Service
  metadata: {name: configured}
  spec: {template: {spec: {containers: [{image: app}]}}}
  status: {latestReadyRevisionName: configured-00001}
- apiVersion: serving.knative.dev/v1
  kind: Configuration
  metadata: {name: configured}
  status: {latestReadyRevisionName: configured-00002}
- apiVersion: serving.knative.dev/v1
  kind: Service
  metadata: {name: stream}
  spec: {template: {spec: {containers: [{image: app, ports: [{name: h2c, containerPort: 8080}]}]}}}
- apiVersion: serving.knative.dev/v1
  kind: Service
  metadata: {name: both}
  spec: {template: {spec: {containers: [{image: app}]}}, traffic: [{revisionName: both-1, percent: 100, tag: old}]}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: both}
  spec: {traffic: [{revisionName: both-2, percent: 100}]}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: alias}
  spec: {traffic: [{configurationName: ready, percent: 100}]}
- apiVersion: serving.knative.dev/v1
  kind: Service
  metadata: {name: private, labels: {networking.knative.dev/visibility: cluster-local}}
  spec: {template: {spec: {containers: [{image: app}]}}}
- apiVersion: serving.knative.dev/v1
  kind: Service
  metadata: {name: borrower}
  spec: {template: {spec: {containers: [{image: app}]}}, traffic: [{configurationName: ready, percent: 100}]}
- apiVersion: serving.knative.dev/v1
  kind: Service
  metadata: {name: undecided}
  spec: {template: {spec: {containers: [{image: app}]}}, traffic: [{revisionName: undecided-1, latestRevision: true, percent: 100}]}
tests:
- name: an h2c revision is served on its own port
  request: {url: 'http://rpc.default.example.com/', gateway: infra/outer}
  expect: {backend: "default/rpc-1:81"}
- name: a Knative Service's tag has a host
  request: {url: 'http://beta-hello.default.example.com/', gateway: infra/outer}
  expect: {backend: "default/hello-2:80"}
- name: each revision of a split has its own port
  request: {url: "http://mixed.default.example.com/", gateway: infra/outer}
  expect: {split: {"default/mixed-1:80": 50, "default/rpc-1:81": 50}}
- name: a Knative Service has the status of its Route
  object: Route/default/hello
  expect: {conditions: {Ready: "True"}, url: "http://hello.default.example.com", urls: {beta: "http://beta-hello.default.example.com"}}
- name: a Service without traffic sends everything to its first revision
  request: {url: "http://plain.default.example.com/", gateway: infra/outer}
  expect: {backend: "default/plain-00001:80"}
- name: the latest revision has the name that the template gives it
  request: {url: "http://named.default.example.com/", gateway: infra/outer}
  expect: {split: {"default/named-blue:80": 10, "default/named-green:80": 90}}
- name: a Service's status names its latest ready revision
  request: {url: "http://ready.default.example.com/", gateway: infra/outer}
  expect: {backend: "default/ready-00007:80"}
- name: its Configuration's status comes first
  request: {url: "http://configured.default.example.com/", gateway: infra/outer}
  expect: {backend: "default/configured-00002:80"}
- name: a Service stands for its Configuration too
  request: {url: "http://alias.default.example.com/", gateway: infra/outer}
  expect: {backend: "default/ready-00007:80"}
- name: an assumed revision of an h2c template has port 81
  request: {url: "http://stream.default.example.com/", gateway: infra/outer}
  expect: {backend: "default/stream-00001:81"}
- name: a Route that is present decides in place of its Service
  request: {url: "http://both.default.example.com/", gateway: infra/outer}
  expect: {backend: "default/both-2:80"}
- name: and the Service's tags have no hosts then
  request: {url: "http://old-both.default.example.com/", gateway: infra/outer}
  expect: {status: 404}
- name: a Service's label hides its Route
  request: {url: "http://private.default.example.com/", gateway: infra/outer}
  expect: {status: 404}
- name: which serves inside
  request: {url: "http://private.default.svc.cluster.local/", gateway: infra/inner}
  expect: {backend: "default/private-00001:80"}
- name: a Service cannot name a Configuration
  object: Route/default/borrower
  expect: {conditions: {Ready: False/InvalidTraffic}}
- name: a target is either pinned or the latest
  object: Route/default/undecided
  expect: {conditions: {Ready: False/InvalidTraffic}}
- name: a tag's host tells the revision its tag
  request: {url: "http://beta-hello.default.example.com/", gateway: infra/outer}
  expect: {forwarded: {headers: {knative-serving-tag: beta, knative-serving-default-route: null}}}
- name: that replaces the client's tag, inside too
  request: {url: "http://beta-hello.default/", gateway: infra/inner, headers: {Knative-Serving-Tag: other}}
  expect: {backend: "default/hello-2:80", forwarded: {headers: {knative-serving-tag: beta}}}
- name: the main host says that no tag was taken
  request: {url: "http://hello.default.example.com/", gateway: infra/outer, headers: {Knative-Serving-Tag: unknown}}
  expect: {backend: "default/hello-1:80", forwarded: {headers: {knative-serving-tag: unknown, knative-serving-default-route: "true"}}}
