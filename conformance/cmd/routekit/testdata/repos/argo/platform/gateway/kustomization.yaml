resources: [gateway.yaml]
