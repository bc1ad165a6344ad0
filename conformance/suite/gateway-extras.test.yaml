# What a Gateway asks for beside listeners: the routability of an address, and tracing.
level: choice
feature: attachment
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
    addresses: [{routability: example.net/vpn}]
- apiVersion: gateway.networking.x-k8s.io/v1alpha1
  kind: XTelemetryPolicy
  metadata: {name: traces}
  spec:
    targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
    tracing: {mode: Disabled}
tests:
- name: a Gateway that asks for an unknown routability stays accepted
  object: Gateway/default/edge
  expect: {conditions: {Accepted: "True"}}
- name: an XTelemetryPolicy is reported as unsupported
  object: XTelemetryPolicy/default/traces
  expect: {conditions: {Accepted: False/Unsupported}}
