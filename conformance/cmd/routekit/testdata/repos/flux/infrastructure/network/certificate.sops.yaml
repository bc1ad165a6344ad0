apiVersion: v1
kind: Secret
metadata: {name: example-com-tls}
type: kubernetes.io/tls
data:
  tls.crt: ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]
  tls.key: ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]
sops: {version: 3.9.0}
