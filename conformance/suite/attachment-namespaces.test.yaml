# allowedRoutes.namespaces. The namespace team has tier=apps and env=prod; data has tier=storage.
level: spec
feature: attachment
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: default, port: 8001, protocol: HTTP}
    - {name: all, port: 8002, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}
    - name: labels
      port: 8003
      protocol: HTTP
      allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {tier: apps, env: prod}}}}
    - name: partial
      port: 8004
      protocol: HTTP
      allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {tier: apps, env: test}}}}
    - name: in
      port: 8005
      protocol: HTTP
      allowedRoutes:
        namespaces:
          from: Selector
          selector: {matchExpressions: [{key: tier, operator: In, values: [storage, cache]}]}
    - name: not-in
      port: 8006
      protocol: HTTP
      allowedRoutes:
        namespaces: {from: Selector, selector: {matchExpressions: [{key: tier, operator: NotIn, values: [storage]}]}}
    - name: exists
      port: 8007
      protocol: HTTP
      allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: env, operator: Exists}]}}}
    - name: absent
      port: 8008
      protocol: HTTP
      allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: env, operator: DoesNotExist}]}}}
    - name: by-name
      port: 8009
      protocol: HTTP
      allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {kubernetes.io/metadata.name: data}}}}
    - {name: empty, port: 8010, protocol: HTTP, allowedRoutes: {namespaces: {from: Selector, selector: {}}}}
    - name: ignored
      port: 8011
      protocol: HTTP
      allowedRoutes: {namespaces: {from: Same, selector: {matchLabels: {tier: apps}}}}
    - name: anded
      port: 8012
      protocol: HTTP
      allowedRoutes:
        namespaces:
          from: Selector
          selector: {matchLabels: {tier: storage}, matchExpressions: [{key: env, operator: Exists}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: home}
  spec: {parentRefs: [{name: edge}], hostnames: [home.example.com], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: app, namespace: team}
  spec:
    parentRefs: [{name: edge, namespace: default}]
    hostnames: [team.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: store, namespace: data, labels: {tier: apps, env: prod}}
  spec:
    parentRefs: [{name: edge, namespace: default}]
    hostnames: [data.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: barred, namespace: team}
  spec:
    parentRefs: [{name: edge, namespace: default, sectionName: default}]
    hostnames: [barred.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: team}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: data}, spec: {ports: [{port: 80}]}}
tests:
- name: by default a listener admits its own namespace
  request: {url: "http://home.example.com:8001/"}
  expect: {backend: "default/web:80"}
- name: by default a listener admits no other namespace
  request: {url: "http://team.example.com:8001/"}
  expect: {status: 404}
- name: a route that no selected listener admits is not allowed
  object: HTTPRoute/team/barred
  expect: {conditions: {Accepted: False/NotAllowedByListeners}}
- name: a route that is not allowed still reports its references
  object: HTTPRoute/team/barred
  expect: {conditions: {ResolvedRefs: "True"}}
- name: a route that is not allowed is not counted
  object: Gateway/default/edge
  listener: default
  expect: {attachedRoutes: 1}
- name: a route that some listeners admit is accepted
  object: HTTPRoute/team/app
  expect: {conditions: {Accepted: "True"}}
- name: All admits another namespace, and the backend is in the route's
  request: {url: "http://team.example.com:8002/"}
  expect: {backend: "team/web:80"}
- name: All counts the routes of every namespace
  object: Gateway/default/edge
  listener: all
  expect: {attachedRoutes: 3}
- name: a selector admits a namespace with all its labels
  request: {url: "http://team.example.com:8003/"}
  expect: {backend: "team/web:80"}
- name: a selector does not admit the Gateway's own namespace for free
  request: {url: "http://home.example.com:8003/"}
  expect: {status: 404}
- name: a selector reads the namespace's labels, not the route's
  request: {url: "http://data.example.com:8003/"}
  expect: {status: 404}
- name: one label of two is not enough
  request: {url: "http://team.example.com:8004/"}
  expect: {status: 404}
- name: In admits a listed value
  request: {url: "http://data.example.com:8005/"}
  expect: {backend: "data/web:80"}
- name: In admits no other value
  request: {url: "http://team.example.com:8005/"}
  expect: {status: 404}
- name: NotIn refuses a listed value
  request: {url: "http://data.example.com:8006/"}
  expect: {status: 404}
- name: NotIn admits a namespace without the label
  request: {url: "http://home.example.com:8006/"}
  expect: {backend: "default/web:80"}
- name: Exists admits a namespace with the label
  request: {url: "http://team.example.com:8007/"}
  expect: {backend: "team/web:80"}
- name: Exists refuses a namespace without the label
  request: {url: "http://data.example.com:8007/"}
  expect: {status: 404}
- name: DoesNotExist admits a namespace without the label
  request: {url: "http://data.example.com:8008/"}
  expect: {backend: "data/web:80"}
- name: DoesNotExist refuses a namespace with the label
  request: {url: "http://team.example.com:8008/"}
  expect: {status: 404}
- name: every namespace has its name as a label
  request: {url: "http://data.example.com:8009/"}
  expect: {backend: "data/web:80"}
- name: an empty selector admits every namespace
  object: Gateway/default/edge
  listener: empty
  expect: {attachedRoutes: 3}
- name: a selector is ignored unless from is Selector
  request: {url: "http://team.example.com:8011/"}
  expect: {status: 404}
- name: labels and expressions must both hold
  object: Gateway/default/edge
  listener: anded
  expect: {attachedRoutes: 0}
