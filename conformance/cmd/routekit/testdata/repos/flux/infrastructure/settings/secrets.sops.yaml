apiVersion: v1
kind: Secret
metadata: {name: cluster-secrets, namespace: flux-system}
stringData:
  SECRET_HOST: ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]
sops: {version: 3.9.0, encrypted_regex: ^(data|stringData)$}
