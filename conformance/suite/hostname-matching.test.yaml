# A route's hostnames against the Host header.
level: spec
feature: hostname
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: exact}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [app.example.com, www.example.net]
    rules: [{backendRefs: [{name: exact, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: wild}
  spec: {parentRefs: [{name: edge}], hostnames: ["*.example.org"], rules: [{backendRefs: [{name: wild, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: deep}
  spec: {parentRefs: [{name: edge}], hostnames: ["*.b.example.org"], rules: [{backendRefs: [{name: deep, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: named}
  spec: {parentRefs: [{name: edge}], hostnames: [x.b.example.org], rules: [{backendRefs: [{name: named, port: 80}]}]}
- {apiVersion: v1, kind: Service, metadata: {name: exact}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: wild}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: deep}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: named}, spec: {ports: [{port: 80}]}}
tests:
- name: a hostname matches itself
  request: {url: "http://app.example.com/"}
  expect: {backend: "default/exact:80"}
- name: every hostname of a route matches
  request: {url: "http://www.example.net/"}
  expect: {backend: "default/exact:80"}
- name: a hostname does not cover its subdomains
  request: {url: "http://x.app.example.com/"}
  expect: {status: 404}
- name: a hostname does not cover its parent
  request: {url: "http://example.com/"}
  expect: {status: 404}
- name: a hostname is not matched as a suffix
  request: {url: "http://myapp.example.com/"}
  expect: {status: 404}
- name: a hostname is not matched as a prefix
  request: {url: "http://app.example.com.example.net/"}
  expect: {status: 404}
- name: a dot in a hostname is no wildcard
  request: {url: "http://app-example.com/"}
  expect: {status: 404}
- name: the port in Host is ignored
  request: {url: "http://app.example.com:8443/", port: 80}
  expect: {backend: "default/exact:80"}
- name: the port in Host is ignored under a wildcard
  request: {url: "http://a.example.org:80/"}
  expect: {backend: "default/wild:80"}
- name: Host is forwarded unchanged
  request: {url: "http://app.example.com/"}
  expect: {forwarded: {host: app.example.com}}
- name: Host is forwarded with its port
  request: {url: "http://app.example.com:8443/", port: 80}
  expect: {forwarded: {host: "app.example.com:8443"}}
- name: a wildcard covers one label
  request: {url: "http://a.example.org/"}
  expect: {backend: "default/wild:80"}
- name: a wildcard covers several labels
  request: {url: "http://x.y.z.example.org/"}
  expect: {backend: "default/wild:80"}
- name: a wildcard does not cover its apex
  request: {url: "http://example.org/"}
  expect: {status: 404}
- name: a wildcard ends at a dot
  request: {url: "http://myexample.org/"}
  expect: {status: 404}
- name: a longer wildcard beats a shorter
  request: {url: "http://y.b.example.org/"}
  expect: {backend: "default/deep:80"}
- name: a longer wildcard covers several labels too
  request: {url: "http://z.y.b.example.org/"}
  expect: {backend: "default/deep:80"}
- name: the apex of a longer wildcard belongs to the shorter
  request: {url: "http://b.example.org/"}
  expect: {backend: "default/wild:80"}
- name: an exact hostname beats a wildcard of the same length
  request: {url: "http://x.b.example.org/"}
  expect: {backend: "default/named:80"}
- name: an address matches no hostname
  request: {url: "http://192.0.2.1/"}
  expect: {status: 404}
