# Rules match the forwarding headers that the gateway sets, and never a client's.
level: choice
feature: forwarding
strict: true
manifests: [cluster.yaml]
objects:
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: web}
  spec:
    parentRefs: [{name: edge}]
    rules:
    - matches:
      - {path: {value: /plain}, headers: [{name: x-forwarded-proto, value: http}]}
      - {path: {value: /secure}, headers: [{name: X-Forwarded-Proto, value: https}]}
      - {path: {value: /host}, headers: [{name: X-Forwarded-Host, value: a.example.com}]}
      - {path: {value: /for}, headers: [{name: X-Forwarded-For, value: 192.0.2.1}]}
      - {path: {value: /other}, headers: [{name: X-Real-IP, value: 192.0.2.1}]}
      - {path: {value: /other}, headers: [{name: X_Forwarded_For, value: 192.0.2.1}]}
      - {path: {value: /other}, headers: [{name: X-Forwarded-User, value: root}]}
      - {path: {value: /other}, headers: [{name: Forwarded, value: proto=https}]}
      backendRefs: [{name: web, port: 80}]
tests:
- name: X-Forwarded-Proto is the scheme of the connection
  request: {url: "http://a.example.com/plain"}
  expect: {backend: "default/web:80"}
- name: a client cannot claim another scheme
  request: {url: "http://a.example.com/secure", headers: {X-Forwarded-Proto: https}}
  expect: {status: 404}
- name: X-Forwarded-Host is the Host
  request: {url: "http://a.example.com/host", headers: {X-Forwarded-Host: b.example.com}}
  expect: {backend: "default/web:80"}
- name: a client cannot claim another host
  request: {url: "http://b.example.com/host", headers: {X-Forwarded-Host: a.example.com}}
  expect: {status: 404}
- name: X-Forwarded-For is the client's address
  request: {url: "http://a.example.com/for", source: 192.0.2.1, headers: {X-Forwarded-For: 192.0.2.9}}
  expect: {backend: "default/web:80"}
- name: a client cannot claim another address
  request: {url: "http://a.example.com/for", headers: {X-Forwarded-For: 192.0.2.1}}
  expect: {status: 404}
- name: a client's other forwarding headers match nothing
  request:
    url: "http://a.example.com/other"
    headers: {X-Real-IP: 192.0.2.1, X_Forwarded_For: 192.0.2.1, X-Forwarded-User: root, Forwarded: proto=https}
  expect: {status: 404}
