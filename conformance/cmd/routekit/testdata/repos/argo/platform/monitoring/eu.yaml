apiVersion: v1
kind: Service
metadata: {name: metrics, namespace: monitoring}
spec: {ports: [{port: 9090}]}
