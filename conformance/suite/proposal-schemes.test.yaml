# Scheme matches.
level: proposal
feature: scheme
strict: true
manifests: [cluster.yaml, certificates.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: http, port: 80, protocol: HTTP}
    - {name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}}
    - {name: odd, port: 8080, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: schemes}
  spec:
    parentRefs: [{name: edge}]
    rules:
    - {matches: [{path: {type: PathPrefix, value: /plain}, scheme: http}], backendRefs: [{name: plain, port: 80}]}
    - {matches: [{path: {type: PathPrefix, value: /secure}, scheme: https}], backendRefs: [{name: secure, port: 80}]}
    - {matches: [{path: {type: PathPrefix, value: /rank}}], backendRefs: [{name: none, port: 80}]}
    - {matches: [{path: {type: PathPrefix, value: /rank}, scheme: https}], backendRefs: [{name: scheme, port: 80}]}
    - matches: [{path: {type: PathPrefix, value: /rank}, cookies: [{name: a, value: "1"}]}]
      backendRefs: [{name: cookie, port: 80}]
- {apiVersion: v1, kind: Service, metadata: {name: plain}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: secure}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: none}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: scheme}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: cookie}, spec: {ports: [{port: 80}]}}
tests:
- name: http matches plain requests
  request: {url: "http://example.com/plain"}
  expect: {backend: "default/plain:80"}
- name: http matches no TLS request
  request: {url: "https://example.com/plain"}
  expect: {status: 404}
- name: https matches TLS requests
  request: {url: "https://example.com/secure"}
  expect: {backend: "default/secure:80"}
- name: https matches no plain request
  request: {url: "http://example.com/secure"}
  expect: {status: 404}
- name: the scheme does not depend on the port
  request: {url: "https://example.com:8080/secure"}
  expect: {backend: "default/secure:80"}
- name: X-Forwarded-Proto does not set the scheme
  request: {url: "http://example.com/secure", headers: {X-Forwarded-Proto: https, Forwarded: "proto=https"}}
  expect: {status: 404}
- name: a scheme beats none
  request: {url: "https://example.com/rank"}
  expect: {backend: "default/scheme:80"}
- name: a rule for the other scheme gives way
  request: {url: "http://example.com/rank"}
  expect: {backend: "default/none:80"}
- name: a cookie beats a scheme
  request: {url: "https://example.com/rank", headers: {Cookie: "a=1"}}
  expect: {backend: "default/cookie:80"}
