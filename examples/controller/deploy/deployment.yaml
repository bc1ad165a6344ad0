apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: routekit}
spec:
  controllerName: github.com/routekit/routekit
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: routekit, namespace: routekit-system}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: routekit}
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1} # a node has room for one
  template:
    metadata:
      labels: {app.kubernetes.io/name: routekit}
    spec:
      serviceAccountName: routekit
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      initContainers:
      # Makes the node accept the whole pool as its own addresses.
      - name: local-route
        image: busybox:1.37
        command: [ip, route, replace, local, $(ADDRESSES), dev, lo]
        env: &env
        - name: ADDRESSES
          valueFrom:
            configMapKeyRef: {name: routekit, key: addresses}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL], add: [NET_ADMIN]}
      containers:
      - name: controller
        image: routekit-controller:dev
        args:
        - -addresses=$(ADDRESSES)
        - -session-keys=/etc/routekit/session-keys
        env: *env
        ports:
        - {name: metrics, containerPort: 19000}
        - {name: health, containerPort: 19001}
        livenessProbe:
          httpGet: {host: 127.0.0.1, port: health, path: /healthz}
        readinessProbe:
          httpGet: {host: 127.0.0.1, port: health, path: /readyz}
        resources:
          requests: {cpu: 100m, memory: 128Mi}
        securityContext:
          runAsUser: 0 # Kubernetes gives capabilities to no other user
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}
        volumeMounts:
        - {name: keys, mountPath: /etc/routekit, readOnly: true}
      volumes:
      - name: keys
        secret: {secretName: routekit}
