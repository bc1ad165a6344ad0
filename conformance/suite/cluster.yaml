# What the strict test files take for granted. A driver treats the class as its own.
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: example}
spec: {controllerName: example.com/gateway}
---
apiVersion: v1
kind: Namespace
metadata: {name: default}
---
apiVersion: v1
kind: Namespace
metadata: {name: team, labels: {tier: apps, env: prod}}
---
apiVersion: v1
kind: Namespace
metadata: {name: data, labels: {tier: storage}}
