# Core kinds are read, not validated. No message shows the data of a Secret.
apiVersion: v1
kind: Service
metadata: {name: Any_Name, labels: {a: b, a: b, version: 1}}
spec: {selector: {app: a}, ports: [{port: 99999, targetPort: http}], unknown: true}
---
apiVersion: v1
kind: Service
metadata: {name: quoted}
spec: {ports: [{port: "80"}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {generateName: hook-}
---
apiVersion: v1
kind: Secret
metadata: {name: placeholder}
data: {tls.key: hunter2!}
---
apiVersion: v1
kind: Secret
metadata: {name: shapes}
data: hunter2
stringData: {"pw:hunter2": [hunter2], a: hunter2, a: hunter2x, b: !hunter2 x}
---
apiVersion: v1
kind: Secret
metadata: {name: alias}
stringData: {password: *hunter2}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: unrelated}
data: {no: nei, nested: {a: b}, tagged: !Ref a, fine: b}
binaryData: {list: [a]}
---
apiVersion: apps/v1
kind: Service
metadata: {name: wrong-group}
---
apiVersion: v1
kind: Secret
metadata: {name: unindented}
stringData:
  config: |
hunter2: a
hunter2: b
---
apiVersion: v1
kind: Secret
metadata: {name: twice}
stringData: {a: hunter2}
stringData: {b: hunter2}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: config-domain, namespace: knative-serving}
data:
  svc.cluster.local: {selector: {app: private}}
