apiVersion: v1
kind: Namespace
metadata: {name: shop, namespace: dropped, labels: {kubernetes.io/metadata.name: forged}}
---
apiVersion: v1
kind: Service
metadata:
  name: web
  uid: "1"
  resourceVersion: "2"
  generation: 3
  creationTimestamp: 2024-01-31T13:00:00+01:00
  ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Route, name: web, uid: "4", controller: true}]
spec:
  type: ExternalName
  externalName: example.com
  clusterIPs: [192.0.2.1]
  ports: [{name: grpc, port: 80, targetPort: grpc, appProtocol: kubernetes.io/h2c}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: web-1, labels: {kubernetes.io/service-name: web}}
addressType: IPv4
endpoints: [{addresses: [192.0.2.2], conditions: {ready: false}, nodeName: a}]
ports: [{name: grpc, port: 8080}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: roots, namespace: other}
data: {ca.crt: text}
binaryData: {der: AAEC}
---
apiVersion: v1
kind: Secret
metadata: {name: cert, annotations: {kapp.k14s.io/original: hunter2}}
type: kubernetes.io/tls
stringData: {tls.key: hunter2}
---
apiVersion: gateway.gloo.solo.io/v1alpha1
kind: DirectResponse
metadata: {name: gone}
spec: {status: 410, body: Gone.}
---
apiVersion: gateway.kgateway.dev/v1alpha1
kind: DirectResponse
metadata: {name: gone}
spec: {status: 204}
---
apiVersion: serving.knative.dev/v1
kind: Route
metadata: {name: web}
spec: {traffic: [{tag: next, configurationName: web, latestRevision: true, percent: 0}]}
---
apiVersion: serving.knative.dev/v1
kind: Configuration
metadata: {name: web}
spec: {template: {}}
status: {latestReadyRevisionName: web-2}
---
apiVersion: example.com/v2
kind: Limit
metadata: {name: slow}
spec: {rate: 0.5, burst: 0x10, strict: on, paths: [/a]}
---
apiVersion: example.com/v2
kind: NotAskedFor
metadata: {name: skipped}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: proposals}
spec:
  rules:
  - matches:
    - scheme: http
      cookies: [{name: beta, value: "1"}, {name: tier, type: List, values: [gold]}]
      extension: {type: CEL, value: "true"}
    filters: [{type: QueryParamModifier, queryParamModifier: {add: [{name: a b, value: ""}]}}]
status: {parents: []}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {name: proposals}
spec: {rules: [{retry: {reasons: [deadline-exceeded], attempts: 2}, timeouts: {maxStreamDuration: 30s}}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: UDPRoute
metadata: {name: proposals}
spec:
  rules:
  - matches: [{sourceAddresses: [{value: 192.0.2.0/24}], destinationAddresses: [{type: NamedAddress, value: office}]}]
    backendRefs: [{name: dns, port: 53, weight: 0}]
