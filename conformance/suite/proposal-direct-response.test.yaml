# DirectResponse, and the rule of one action.
level: proposal
feature: direct-response
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}
    - {name: counted, port: 8080, protocol: HTTP}
- apiVersion: gateway.kgateway.dev/v1alpha1
  kind: DirectResponse
  metadata: {name: gone}
  spec: {status: 410, body: Gone.}
- apiVersion: gateway.kgateway.dev/v1alpha1
  kind: DirectResponse
  metadata: {name: empty}
  spec: {status: 200}
- apiVersion: gateway.gloo.solo.io/v1alpha1
  kind: DirectResponse
  metadata: {name: json}
  spec: {status: 599, body: '{"up": false}'}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: valid}
  spec:
    parentRefs: [{name: edge, sectionName: http}]
    hostnames: [example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /gone}}]
      filters: [{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: gone}}]
    - matches: [{path: {type: PathPrefix, value: /empty}}]
      filters: [{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: empty}}]
    - matches: [{path: {type: PathPrefix, value: /json}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.gloo.solo.io, kind: DirectResponse, name: json}}
      - {type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: Content-Type, value: application/json}]}}
    - matches: [{path: {type: PathPrefix, value: /cors}}]
      filters:
      - {type: CORS, cors: {allowOrigins: ["*"]}}
      - {type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: gone}}
    - matches: [{path: {type: PathPrefix, value: /backend}}]
      backendRefs:
      - name: web
        port: 80
        filters: [{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: gone}}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: clashes}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [clash.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /backend}}]
      filters: [{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: gone}}]
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /second}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: gone}}
      - {type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: empty}}
    - matches: [{path: {type: PathPrefix, value: /redirect}}]
      filters:
      - {type: RequestRedirect, requestRedirect: {scheme: https}}
      - {type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: gone}}
    - matches: [{path: {type: PathPrefix, value: /rewrite}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: gone}}
      - {type: URLRewrite, urlRewrite: {hostname: example.org}}
    - matches: [{path: {type: PathPrefix, value: /headers}}]
      filters:
      - {type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x, value: "1"}]}}
      - {type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: gone}}
    - {backendRefs: [{name: web, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: broken}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [broken.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /private}}]
      filters: [{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: gone}}]
      backendRefs: [{name: web, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: neighbour}
  spec:
    parentRefs: [{name: edge, sectionName: http}]
    hostnames: [broken.example.com]
    rules: [{backendRefs: [{name: neighbour, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: group}
  spec:
    parentRefs: [{name: edge, sectionName: http}]
    hostnames: [group.example.com]
    rules:
    - {filters: [{type: ExtensionRef, extensionRef: {group: gateway.gloo.solo.io, kind: DirectResponse, name: gone}}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: foreign, namespace: team}
  spec:
    parentRefs: [{name: edge, namespace: default}]
    hostnames: [foreign.example.com]
    rules:
    - {filters: [{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: gone}}]}
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: neighbour}, spec: {ports: [{port: 80}]}}
tests:
- name: the gateway answers with the status and body
  request: {url: "http://example.com/gone/a", method: POST}
  expect: {status: 410, response: {body: Gone.}, backend: null}
- name: the body is plain text
  request: {url: "http://example.com/gone"}
  expect: {response: {headers: {content-type: text/plain}}}
- name: the body is optional
  request: {url: "http://example.com/empty"}
  expect: {status: 200, response: {body: null}}
- name: a response filter sets the content type
  request: {url: "http://example.com/json"}
  expect: {status: 599, response: {headers: {content-type: application/json}, body: '{"up": false}'}}
- name: a direct response carries CORS headers
  request: {url: "http://example.com/cors", headers: {Origin: "https://example.net"}}
  expect: {status: 410, response: {headers: {access-control-allow-origin: "https://example.net"}}}
- name: on a backendRef it is ignored
  request: {url: "http://example.com/backend"}
  expect: {backend: "default/web:80"}
- name: such a route is wholly valid
  object: HTTPRoute/default/valid
  expect: {conditions: {Accepted: "True", ResolvedRefs: "True", PartiallyInvalid: null}}
- name: it is incompatible with backends
  request: {url: "http://clash.example.com/backend"}
  expect: {status: 500}
- name: it is incompatible with a second one
  request: {url: "http://clash.example.com/second"}
  expect: {status: 500}
- name: it is incompatible with a redirect
  request: {url: "http://clash.example.com/redirect"}
  expect: {status: 500}
- name: it is incompatible with a rewrite
  request: {url: "http://clash.example.com/rewrite"}
  expect: {status: 500}
- name: it is incompatible with a request header filter
  request: {url: "http://clash.example.com/headers"}
  expect: {status: 500}
- name: incompatible rules beside a valid one make the route partially invalid
  object: HTTPRoute/default/clashes
  expect: {conditions: {Accepted: "True", PartiallyInvalid: True/IncompatibleFilters}}
- name: a route of incompatible rules alone is not accepted
  object: HTTPRoute/default/broken
  expect: {conditions: {Accepted: False/IncompatibleFilters, PartiallyInvalid: null}}
- name: a route of incompatible rules alone is not counted
  object: Gateway/default/edge
  listener: counted
  expect: {attachedRoutes: 1}
- name: its rules still hold their matches
  request: {url: "http://broken.example.com/private"}
  expect: {status: 500}
- name: it holds no more than its matches
  request: {url: "http://broken.example.com/"}
  expect: {backend: "default/neighbour:80"}
- name: the group is part of the reference
  object: HTTPRoute/default/group
  expect: {conditions: {ResolvedRefs: False/BackendNotFound}}
- name: it must be in the route's namespace
  request: {url: "http://foreign.example.com/"}
  expect: {status: 500}
