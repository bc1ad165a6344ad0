# Each document has one slip of syntax, and none hides the next.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: tab}
spec:
  rules:
	- name: a
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: tab-after-spaces}
spec:
  rules:
  - name: a
  	matches: []
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: wildcard}
spec:
  hostnames:
  - *.example.com
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: indent-less}
spec:
  rules:
    - backendRefs:
        - name: a
          port: 80
   hostnames: [a]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: indent-more}
spec:
  rules:
  - backendRefs:
    - name: a
        port: 80
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: list}
spec:
  rules:
    - name: a
    matches: []
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: quote}
spec:
  hostnames:
  - "a.example.com
  rules:
  - name: a
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: bracket}
spec:
  hostnames: [a.example.com, b.example.com
  rules: []
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: brace}
spec:
  parentRefs:
  - {name: edge, port: 80
  rules: []
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: colon}
spec:
  rules:
  - name: a
    matches
    filters: []
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: colon-in-value}
spec:
  rules:
  - name: a: b
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: escape}
spec:
  rules:
  - matches:
    - path: {type: RegularExpression, value: "/v\d+"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: after-quote}
spec:
  hostnames:
  - a
  useDefaultGateways: "All" of them
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: alias}
spec:
  parentRefs: *parents
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: at}
spec:
  hostnames: [@host]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: one-line-list}
spec:
  hostnames: - a
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: conflict}
spec:
<<<<<<< HEAD
  hostnames: [a]
=======
  hostnames: [b]
>>>>>>> main
---
```yaml
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: fence}
spec:
  hostnames: [a]
```
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: fine}
spec:
  hostnames: [a]
---
kind: HTTPRoute
----
kind: Service
---
spec:
  rules: [
---
apiVersion: v1
kind: Service
