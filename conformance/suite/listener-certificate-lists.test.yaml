# Listeners with several certificates.
level: choice
feature: certificate
strict: true
manifests: [cluster.yaml, certificates.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: one-missing, port: 8001, protocol: HTTPS, tls: {certificateRefs: [{name: missing}, {name: cert}]}}
    - name: one-denied
      port: 8002
      protocol: HTTPS
      tls: {certificateRefs: [{name: cert}, {name: cert, namespace: data}]}
    - {name: none, port: 8003, protocol: HTTPS, tls: {certificateRefs: [{name: missing}, {name: wrong-key}]}}
    - {name: wild, port: 8004, protocol: HTTPS, hostname: "*.example.com", tls: {certificateRefs: [{name: cert}]}}
    - {name: broken, port: 8004, protocol: HTTPS, hostname: app.example.com, tls: {certificateRefs: [{name: missing}]}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: web}
  spec:
    parentRefs:
    - {name: edge, sectionName: one-missing}
    - {name: edge, sectionName: one-denied}
    - {name: edge, sectionName: none}
    - {name: edge, sectionName: wild}
    rules: [{backendRefs: [{name: web, port: 80}]}]
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
tests:
- name: one bad certificate of several is reported
  object: Gateway/default/edge
  listener: one-missing
  expect: {conditions: {ResolvedRefs: False/InvalidCertificateRef, Programmed: "True"}}
- name: the good certificate serves after a missing one
  request: {url: "https://example.com:8001/"}
  expect: {backend: "default/web:80"}
- name: one forbidden certificate of several is reported
  object: Gateway/default/edge
  listener: one-denied
  expect: {conditions: {ResolvedRefs: False/RefNotPermitted}}
- name: the good certificate serves before a forbidden one
  request: {url: "https://example.com:8002/"}
  expect: {backend: "default/web:80"}
- name: without a good certificate the listener is not programmed
  object: Gateway/default/edge
  listener: none
  expect: {conditions: {ResolvedRefs: "False", Programmed: "False"}}
- name: a listener without a certificate does not hand its host to a wildcard
  request: {url: "https://app.example.com:8004/"}
  expect: {backend: null}
- name: the wildcard beside it serves
  request: {url: "https://www.example.com:8004/"}
  expect: {backend: "default/web:80"}
