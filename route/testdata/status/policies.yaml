apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec: {gatewayClassName: c, listeners: [{name: web, port: 80, protocol: HTTP}]}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{name: main, port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: unused}
spec: {ports: [{name: main, port: 80}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: r}
spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 80}]}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: a-whole}
spec:
  targetRefs: [{group: "", kind: Service, name: web}]
  validation: {hostname: web.test, wellKnownCACertificates: System}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: b-whole}
spec:
  targetRefs: [{group: "", kind: Service, name: web}]
  validation: {hostname: web.test, wellKnownCACertificates: System}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: c-port}
spec:
  targetRefs: [{group: "", kind: Service, name: web, sectionName: main}]
  validation: {hostname: web.test, wellKnownCACertificates: System}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: no-port}
spec:
  targetRefs: [{group: "", kind: Service, name: web, sectionName: nope}]
  validation: {hostname: web.test, wellKnownCACertificates: System}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: no-ca}
spec:
  targetRefs: [{group: "", kind: Service, name: unused}]
  validation: {hostname: web.test, caCertificateRefs: [{group: "", kind: ConfigMap, name: gone}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: no-service}
spec:
  targetRefs: [{group: "", kind: Service, name: gone}]
  validation: {hostname: web.test, wellKnownCACertificates: System}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackendTrafficPolicy
metadata: {name: budget}
spec: {targetRefs: [{group: "", kind: Service, name: web}], retryConstraint: {}}
---
apiVersion: v1
kind: Service
metadata: {name: dns}
spec: {ports: [{name: tcp, port: 53}, {name: udp, port: 53, protocol: UDP}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: some-udp}
spec:
  targetRefs: [{group: "", kind: Service, name: dns}]
  validation: {hostname: dns.test, wellKnownCACertificates: System}
