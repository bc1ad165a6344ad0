apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: example
  addresses: [{value: 192.0.2.1}]
  tls:
    backend: {clientCertificateRef: {name: cert}}
    frontend: {default: {validation: {mode: AllowInsecureFallback, caCertificateRefs: [{group: "", kind: ConfigMap, name: ca}]}}}
  listeners:
  - {name: web, protocol: HTTPS, port: 443, tls: {certificateRefs: [{name: cert}]}}
  - {name: closed, protocol: HTTPS, port: 443, hostname: closed.example.com, tls: {certificateRefs: [{name: none}]}}
  - {name: through, protocol: TLS, port: 8443, tls: {mode: Passthrough}}
  - {name: dns, protocol: UDP, port: 53}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: web}
spec:
  parentRefs: [{name: edge}]
  rules:
  - name: shop
    retry: {codes: [503], attempts: 3}
    timeouts: {request: 10s, backendRequest: 2s}
    sessionPersistence: {absoluteTimeout: 1h, cookie: {name: cart, lifetimeType: Permanent}}
    filters:
    - type: ExternalAuth
      externalAuth:
        protocol: HTTP
        backendRef: {name: web, port: 443}
        http: {path: /check/, allowedHeaders: [Cookie], allowedResponseHeaders: [X-User]}
        forwardBody: {maxSize: 100}
    backendRefs: [{name: web, port: 443}, {group: gateway.networking.x-k8s.io, kind: XBackend, name: outside, weight: 0}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata: {name: through}
spec:
  parentRefs: [{name: edge}]
  hostnames: [vault.example.com]
  rules: [{backendRefs: [{name: web, port: 443}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: UDPRoute
metadata: {name: dns}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: web, port: 53}]}]
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{name: secure, port: 443}, {name: dns, port: 53, protocol: UDP}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: web}
spec:
  targetRefs: [{group: "", kind: Service, name: web}]
  validation:
    hostname: web.example.com
    caCertificateRefs: [{group: "", kind: ConfigMap, name: ca}]
    subjectAltNames: [{type: Hostname, hostname: "*.example.com"}, {type: URI, uri: "spiffe://example.com/web"}]
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackendTrafficPolicy
metadata: {name: web}
spec:
  targetRefs: [{group: "", kind: Service, name: web}]
  retryConstraint: {budget: {percent: 5}}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackend
metadata: {name: outside}
spec:
  type: ExternalHostname
  externalHostname: {hostname: api.example.net}
  port: {number: 443}
  protocol: HTTP2
  tls: {mode: ServerOnly, validation: {hostname: api.example.net, wellKnownCACertificates: System}}
