apiVersion: v1
kind: Service
metadata: {name: wiki}
spec: {ports: [{port: 3000}]}
