# A slip in apiVersion or kind is told from a foreign kind.
apiVersion: networking.x-k8s.io/v1alpha1
kind: HTTPRoute
metadata: {name: a}
spec:
  {}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HttpRoute
metadata: {name: a}
spec:
  {}
---
apiVersion: gateway.networking.k8s.io/v2
kind: HTTPRoute
metadata: {name: a}
spec:
  {}
---
apiVersion: gateway.networking.k8s.io
kind: HTTPRoute
metadata: {name: a}
spec:
  {}
---
apiVersion: gateway.network.k8s.io/v1
kind: HTTPRoute
metadata: {name: a}
spec:
  {}
---
apiVersion: networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: a}
spec:
  {}
---
apiVersion: gateway.networking.k8s.io/v1
kind: XBackendTrafficPolicy
metadata: {name: a}
spec:
  {}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XListenerSet
metadata: {name: a}
spec:
  {}
---
apiVersion: v1
kind: service
metadata: {name: a}
spec:
  {}
---
apiVersion: networking.istio.io/v1
kind: Gateway
metadata: {name: a}
spec:
  {}
---
apiVersion: policy.linkerd.io/v1beta3
kind: HTTPRoute
metadata: {name: a}
spec:
  {}
---
apiVersion: route.openshift.io/v1
kind: Route
metadata: {name: a}
spec:
  {}
---
apiVersion: serving.example.com/v1
kind: Service
metadata: {name: a}
spec:
  {}
---
kind: HTTPRoute
metadata: {name: a}
spec:
  {}
---
apiVersion: gateway.networking.k8s.io/v1
metadata: {name: a}
---
metadata: {name: a}
spec: {}
---
apiVersion: v1
kind: List
item: []
---
apiVersion: v1
kind: List
items: [a, {metadata: {name: a}}]
---
rules: [{name: cut-off}]
---
Pulled: registry.example.com/charts/shop:1.0.0
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: BackendLBPolicy
metadata: {name: of-another-release}
---
apiVersion: gateway.networking.k8s.io/v1
kind: WebSocketRoute
metadata: {name: a}
---
apiVersion: gateway.networking.k8s.io/v1
kind: ConformanceReport
