# As kubectl does, anything with items is read as a list.
apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: in-a-resource-list}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: foreign}}
---
apiVersion: v1
kind: list
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: in-lower-case}}
---
apiVersion: v1
kind: HTTPRouteList
items:
- {metadata: {name: wrong-group}, spec: {}}
---
apiVersion: example.com/v1
kind: AllowList
items: [192.0.2.1, {address: 192.0.2.2}]
---
apiVersion: v1
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: before-the-cut}}
