# XBackendTrafficPolicy. What it does to retries and sessions takes real traffic to show.
level: choice
feature: retry-timeout
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: http, port: 80, protocol: HTTP}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: web}
  spec:
    parentRefs: [{name: edge}]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- apiVersion: gateway.networking.x-k8s.io/v1alpha1
  kind: XBackendTrafficPolicy
  metadata: {name: zz, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec:
    targetRefs: [{group: "", kind: Service, name: web}]
    retryConstraint: {budget: {percent: 10}}
- apiVersion: gateway.networking.x-k8s.io/v1alpha1
  kind: XBackendTrafficPolicy
  metadata: {name: aa, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec:
    targetRefs: [{group: "", kind: Service, name: web}]
    retryConstraint: {budget: {percent: 10}}
- apiVersion: gateway.networking.x-k8s.io/v1alpha1
  kind: XBackendTrafficPolicy
  metadata: {name: lost}
  spec:
    targetRefs: [{group: "", kind: Service, name: missing}]
    retryConstraint: {budget: {percent: 10}}
tests:
- name: the older of two traffic policies is accepted
  object: XBackendTrafficPolicy/default/zz
  expect: {conditions: {Accepted: "True"}}
- name: the newer of two traffic policies is conflicted
  object: XBackendTrafficPolicy/default/aa
  expect: {conditions: {Accepted: False/Conflicted}}
- name: a traffic policy for a missing Service does not attach
  object: XBackendTrafficPolicy/default/lost
  expect: {conditions: {Accepted: False/TargetNotFound}}
- name: a backend with traffic policies serves
  request: {url: "http://example.com/"}
  expect: {backend: "default/web:80"}
