version: 1
files: [deploy]
exclude: [vendor]
vars: {DOMAIN: example.com}
namespace: apps
strict: true
channel: experimental
controller: example.com/gateway
keepSlashes: true
allowExternalNames: true
address: [office=192.0.2.0/24]
trustedProxy: [10.0.0.0/8]
failOn: warning
kustomizeFlags: [--enable-helm]
ignore:
- {code: Shadowed, object: HTTPRoute/shop/*, file: deploy, message: never win, reason: kept for a rollback}
clusters:
  prod:
    kustomize: [overlays/prod]
    flux: [clusters/prod]
    channel: standard
    vars: {DOMAIN: example.org}
    ignore:
    - {code: Unchecked, reason: the Ingresses are on their way out}
