apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: old}
spec:
  rules:
  - sessionPersistence: {sessionName: a, cookieConfig: {}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: old-unnamed}
spec:
  rules:
  - sessionPersistence: {type: Cookie}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: new}
spec:
  rules:
  - sessionPersistence: {cookie: {name: a}}
    retry: {attempts: 0}
    backendRefs: [{name: b, <<: {name: a, port: 80}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: mixed}
spec:
  rules:
  - sessionPersistence: {sessionName: a}
    retry: {attempts: 0}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: misspelt}
spec:
  rules:
  - sessionPersistence: {cookei: {}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: control-header}
spec:
  rules:
  - filters:
    - type: ExternalAuth
      externalAuth: {protocol: HTTP, backendRef: {name: a, port: 80}, http: {allowedResponseHeaders: [Host]}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: new-with-slips}
spec:
  gatewayClassName: a
  listeners:
  - {name: a, port: 80, protocol: HTTP, filters: {requests: [{type: CORS}, {type: ExternalAuth}]}}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackend
metadata: {name: old}
spec:
  type: ExternalHostname
  externalHostname: {hostname: example.com}
  port: {port: 443}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackend
metadata: {name: new}
spec:
  type: EndpointSelector
  endpointSelector: {matchLabels: {app: a}}
  port: {number: 80}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XTelemetryPolicy
metadata: {name: valid}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: a}]
  tracing: {mode: Disabled}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XTelemetryPolicy
metadata: {name: with-slips}
spec:
  targetRefs: []
  tracing: {serviceName: a}
---
apiVersion: certificates.k8s.io/v1beta1
kind: ClusterTrustBundle
metadata: {name: "example.com:ca:1"}
spec: {trustBundle: [a]}
