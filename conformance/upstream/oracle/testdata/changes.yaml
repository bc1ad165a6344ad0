# Objects on either side of what the releases differ in, which upstream's examples
# hardly touch. The CRDs give the verdicts.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: listener-filters}
spec:
  gatewayClassName: a
  listeners:
  - name: a
    port: 80
    protocol: HTTP
    filters:
      requests:
      - {type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: a, port: 80}, http: {allowedResponseHeaders: [X-User]}, forwardBody: {maxSize: 9}}}
      - {type: ExtensionRef, extensionRef: {group: a, kind: A, name: a}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: filters-on-tcp}
spec:
  gatewayClassName: a
  listeners: [{name: a, port: 80, protocol: TCP, filters: {}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: filters-on-tcp}
spec:
  parentRef: {name: a}
  listeners: [{name: a, port: 80, protocol: TCP, filters: {requests: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: a, port: 80}, http: {allowedResponseHeaders: [X-User]}, forwardBody: {maxSize: 0}}}]}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: routability}
spec:
  gatewayClassName: a
  listeners: [{name: a, port: 80, protocol: HTTP}]
  addresses: [{routability: Cluster}, {routability: example.com/vpn}, {routability: ""}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: reserved-routability}
spec:
  gatewayClassName: a
  listeners: [{name: a, port: 80, protocol: HTTP}]
  addresses: [{routability: a.k8s.io/vpn}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: bundle}
spec:
  gatewayClassName: a
  listeners: [{name: a, port: 80, protocol: HTTPS}]
  tls: {frontend: {default: {validation: {caCertificateRefs: [{group: certificates.k8s.io, kind: ClusterTrustBundle, name: a}]}}}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: bundle-in-namespace}
spec:
  gatewayClassName: a
  listeners: [{name: a, port: 80, protocol: HTTPS}]
  tls: {frontend: {default: {validation: {caCertificateRefs: [{group: certificates.k8s.io, kind: ClusterTrustBundle, name: a, namespace: a}]}}}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: retries}
spec:
  rules: [{retry: {codes: [503]}}, {retry: {attempts: 2, backoff: 1s}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: no-retries}
spec:
  rules: [{retry: {attempts: 0}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: same-names}
spec:
  rules: [{name: a}, {name: a}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: control-header}
spec:
  rules: [{filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: a, port: 80}, http: {allowedResponseHeaders: [Content-Length]}, forwardBody: {maxSize: 9}}}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: negative-size}
spec:
  rules: [{filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: a, port: 80}, http: {allowedResponseHeaders: [X-User]}, forwardBody: {maxSize: -1}}}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: old-sessions}
spec:
  rules:
  - sessionPersistence: {sessionName: a, cookieConfig: {lifetimeType: Permanent}, absoluteTimeout: 1h}
  - sessionPersistence: {type: Header}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {name: new-sessions}
spec:
  rules:
  - sessionPersistence: {cookie: {name: a, lifetimeType: Permanent}, absoluteTimeout: 1h}
  - sessionPersistence: {type: Header, header: {name: a}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: mixed-sessions}
spec:
  rules: [{sessionPersistence: {sessionName: a, cookie: {}}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: xbackend}
spec:
  rules: [{backendRefs: [{group: gateway.networking.x-k8s.io, kind: XBackend, name: a}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: xbackend-with-port}
spec:
  rules: [{backendRefs: [{group: gateway.networking.x-k8s.io, kind: XBackend, name: a, port: 80}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: empty-list}
spec:
  targetRefs: [{group: "", kind: Service, name: a}]
  validation: {hostname: a, caCertificateRefs: [], wellKnownCACertificates: System}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackend
metadata: {name: old}
spec:
  type: ExternalHostname
  externalHostname: {hostname: example.com}
  port: {port: 443}
  protocol: HTTP2
  tls: {mode: ServerOnly}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackend
metadata: {name: external}
spec:
  type: ExternalHostname
  externalHostname: {hostname: example.com}
  port: {number: 443}
  protocol: WSS
  tls:
    mode: ClientAndServer
    clientCertificateRef: {name: a}
    validation: {hostname: example.com, caCertificateRefs: [{group: certificates.k8s.io, kind: ClusterTrustBundle, name: a}]}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackend
metadata: {name: selector}
spec:
  type: EndpointSelector
  endpointSelector: {matchLabels: {app: a}}
  port: {number: 80}
  protocol: H2C
  sessionPersistence: {cookie: {path: /a}}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XTelemetryPolicy
metadata: {name: enabled}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: a}]
  tracing:
    mode: Enabled
    provider: {backendRef: {name: a, port: 4317}, headers: [{name: a, value: b}]}
    samplingRate: {numerator: 5}
    parentBasedSampling: {mode: Enabled, samplingRate: {numerator: 1, denominator: 2}}
    serviceName: edge
    spanName: GET /a
    attributes:
    - {name: a, sourceType: Header, headerName: X-User}
    - {name: b, sourceType: Literal, literalValue: b}
    - {name: c, sourceType: Attribute, attributeKey: http.request.method}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XTelemetryPolicy
metadata: {name: default}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: a}]
  tracing: {}
