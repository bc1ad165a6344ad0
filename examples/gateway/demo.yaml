apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: routekit
  listeners:
  - name: http
    protocol: HTTP
    port: ${gateway}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - backendRefs:
    - {name: stable, port: 80, weight: 9}
    - {name: canary, port: 80, weight: 1}
  - matches:
    - cookies: [{name: beta, value: "1"}]
    - extension: {type: CEL, value: 'request.headers["x-user"].endsWith("@example.com")'}
    backendRefs: [{name: canary, port: 80}]
  - matches: [{path: {value: /api}}]
    filters:
    - {type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /v2}}}
    - {type: QueryParamModifier, queryParamModifier: {remove: [debug]}}
    backendRefs: [{name: stable, port: 80}]
  - matches: [{path: {value: /old}}]
    filters:
    - {type: RequestRedirect, requestRedirect: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /}}}
  - matches: [{path: {value: /v1}}]
    filters:
    - {type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: retired}}
  - matches: [{path: {value: /flaky}}]
    retry: {codes: [503], attempts: 2}
    backendRefs: [{name: flaky, port: 80}]
---
apiVersion: gateway.kgateway.dev/v1alpha1
kind: DirectResponse
metadata: {name: retired}
spec: {status: 410, body: "Version 1 is gone.\n"}
---
apiVersion: v1
kind: Service
metadata: {name: stable}
spec: {ports: [{port: 80}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: stable, labels: {kubernetes.io/service-name: stable}}
addressType: IPv4
endpoints: [{addresses: [127.0.0.1]}]
ports:
- port: ${stable}
---
apiVersion: v1
kind: Service
metadata: {name: canary}
spec: {ports: [{port: 80}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: canary, labels: {kubernetes.io/service-name: canary}}
addressType: IPv4
endpoints: [{addresses: [127.0.0.1]}]
ports:
- port: ${canary}
---
apiVersion: v1
kind: Service
metadata: {name: flaky}
spec: {ports: [{port: 80}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: flaky, labels: {kubernetes.io/service-name: flaky}}
addressType: IPv4
endpoints: [{addresses: [127.0.0.1]}]
ports:
- port: ${flaky}
