# A cluster that uses most of what reaches traffic. review_property_test.go fills in the
# variables with certificates, and then edits one field at a time.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: any
  addresses: [{type: IPAddress, value: 192.0.2.1}]
  allowedListeners: {namespaces: {from: Same}}
  tls:
    backend: {clientCertificateRef: {name: client}}
    frontend:
      default: {}
      perPort:
      - port: 8443
        tls: {validation: {mode: AllowValidOnly, caCertificateRefs: [{group: "", kind: ConfigMap, name: clients}]}}
  listeners:
  - name: http
    port: 80
    protocol: HTTP
    allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {public: "yes"}}}}
  - {name: https, port: 443, protocol: HTTPS, hostname: "*.test", tls: {mode: Terminate, certificateRefs: [{name: site}, {name: client}]}}
  - {name: idle, port: 8080, protocol: HTTP, hostname: b.test, allowedRoutes: {kinds: [{kind: GRPCRoute}]}}
  - {name: tcp, port: 9000, protocol: TCP}
  - {name: udp, port: 9000, protocol: UDP}
  - {name: tls, port: 9443, protocol: TLS, tls: {mode: Passthrough}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: private}
spec:
  parentRef: {name: edge}
  listeners:
  - {name: mutual, port: 8443, protocol: HTTPS, tls: {certificateRefs: [{name: site}]}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: site, creationTimestamp: "2020-01-01T00:00:00Z"}
spec:
  parentRefs: [{name: edge, sectionName: http}, {name: edge, sectionName: https}, {kind: ListenerSet, name: private}]
  hostnames: [a.test]
  rules:
  - name: main
    timeouts: {request: 10s, backendRequest: 2s}
    retry: {attempts: 2, codes: [502, 503], backoff: 100ms}
    backendRefs:
    - {name: web, port: 80, weight: 9}
    - name: canary
      port: 80
      weight: 1
      filters: [{type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: x-track, value: canary}], remove: [server]}}]
  - matches: [{path: {type: PathPrefix, value: /admin}}]
    filters:
    - {type: RequestHeaderModifier, requestHeaderModifier: {add: [{name: x-realm, value: admin}], remove: [x-user]}}
    - type: ExternalAuth
      externalAuth:
        protocol: HTTP
        backendRef: {name: auth, port: 80}
        http: {path: /check, allowedHeaders: [x-realm], allowedResponseHeaders: [x-user]}
        forwardBody: {maxSize: 100}
    backendRefs: [{name: secure, port: 443}]
  - name: cart
    matches: [{path: {type: PathPrefix, value: /cart}, method: GET}]
    sessionPersistence: {type: Cookie, sessionName: cart, absoluteTimeout: 1h, cookieConfig: {lifetimeType: Permanent}}
    backendRefs: [{name: web, port: 80}, {name: canary, port: 80, weight: 0}]
  - matches: [{path: {type: PathPrefix, value: /api}, headers: [{name: x-tenant, value: one}]}]
    filters:
    - {type: URLRewrite, urlRewrite: {hostname: api.test, path: {type: ReplacePrefixMatch, replacePrefixMatch: /v2}}}
    - {type: RequestMirror, requestMirror: {backendRef: {name: copy, port: 80}, percent: 50}}
    - type: CORS
      cors: {allowOrigins: ["https://b.test"], allowMethods: [GET, PUT], allowHeaders: [x-tenant], exposeHeaders: [x-id], allowCredentials: true, maxAge: 60}
    backendRefs: [{name: api, namespace: other, port: 80}]
  - matches: [{path: {type: Exact, value: /old}}]
    filters: [{type: RequestRedirect, requestRedirect: {scheme: https, statusCode: 301, path: {type: ReplaceFullPath, replaceFullPath: /new}}}]
  - matches: [{path: {type: Exact, value: /metrics}}]
    filters: [{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: closed}}]
  - matches: [{path: {type: PathPrefix, value: /outside}}]
    backendRefs: [{group: gateway.networking.x-k8s.io, kind: XBackend, name: partner}, {name: alias, port: 80}]
  - matches: [{path: {type: PathPrefix, value: /sticky}}]
    backendRefs: [{name: sticky, port: 80}, {name: web, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {name: calls}
spec:
  parentRefs: [{name: edge, sectionName: https}]
  hostnames: [b.test]
  rules: [{matches: [{method: {service: shop.Cart}}], backendRefs: [{name: secure, port: 443}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: stream}
spec: {parentRefs: [{name: edge, sectionName: tcp}], rules: [{backendRefs: [{name: secure, port: 443}]}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: UDPRoute
metadata: {name: names}
spec: {parentRefs: [{name: edge, sectionName: udp}], rules: [{backendRefs: [{name: web, port: 53}]}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata: {name: vault}
spec: {parentRefs: [{name: edge, sectionName: tls}], hostnames: [a.test], rules: [{backendRefs: [{name: secure, port: 443}]}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: secure, creationTimestamp: "2020-01-01T00:00:00Z"}
spec:
  targetRefs: [{group: "", kind: Service, name: secure}, {group: "", kind: Service, name: auth, sectionName: http}]
  validation:
    hostname: secure.test
    caCertificateRefs: [{group: "", kind: ConfigMap, name: servers}]
    subjectAltNames: [{type: Hostname, hostname: other.test}, {type: URI, uri: "spiffe://test/secure"}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: rival, creationTimestamp: "2021-01-01T00:00:00Z"}
spec:
  targetRefs: [{group: "", kind: Service, name: secure}, {group: "", kind: Service, name: copy}]
  validation: {hostname: rival.test, wellKnownCACertificates: System}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackendTrafficPolicy
metadata: {name: sticky}
spec:
  targetRefs: [{group: "", kind: Service, name: sticky}]
  sessionPersistence: {type: Header, sessionName: x-session}
  retryConstraint: {budget: {percent: 10, interval: 10s}, minRetryRate: {count: 3, interval: 1s}}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackend
metadata: {name: partner}
spec:
  type: ExternalHostname
  externalHostname: {hostname: partner.test}
  port: {number: 443}
  protocol: HTTP2
  tls:
    mode: ClientAndServer
    clientCertificateRef: {name: partner}
    validation: {hostname: partner.test, caCertificateRefs: [{group: "", kind: ConfigMap, name: partners}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: ReferenceGrant
metadata: {name: api, namespace: other}
spec: {from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: default}], to: [{group: "", kind: Service, name: api}]}
---
{apiVersion: gateway.kgateway.dev/v1alpha1, kind: DirectResponse, metadata: {name: closed}, spec: {status: 403, body: closed}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {public: "yes"}}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: http, port: 80}, {name: dns, port: 53, protocol: UDP}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: canary}, spec: {ports: [{port: 80, appProtocol: kubernetes.io/h2c}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: auth}, spec: {ports: [{name: http, port: 80, appProtocol: http}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: copy}, spec: {ports: [{port: 80, appProtocol: http}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: sticky}, spec: {ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: secure}, spec: {ports: [{port: 443, protocol: TCP}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: alias}, spec: {type: ExternalName, externalName: elsewhere.test}}
---
{apiVersion: v1, kind: Service, metadata: {name: api, namespace: other}, spec: {ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Secret, metadata: {name: site}, stringData: $PAIR}
---
{apiVersion: v1, kind: Secret, metadata: {name: client}, stringData: $PAIR}
---
{apiVersion: v1, kind: Secret, metadata: {name: partner}, stringData: $PAIR}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: clients}, data: {ca.crt: $AUTHORITY}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: servers}, data: {ca.crt: $AUTHORITY}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: partners}, data: {ca.crt: $AUTHORITY}}
