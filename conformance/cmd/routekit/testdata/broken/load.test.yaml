manifests: [../invalid.yaml]
tests:
- {name: one, dns: a.test, expect: {records: {}}}
- {name: two, dns: b.test, expect: {records: {}}}
