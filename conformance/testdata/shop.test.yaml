manifests: [../../examples/quickstart/shop.yaml]
tests:
- name: the header picks the canary
  request: {url: "http://shop.example.com/", headers: {X-Canary: "true"}}
  expect: {backend: "shop/canary:80"}
- name: the API is rewritten
  request: {url: "http://shop.example.com/api/items?page=2"}
  expect: {forwarded: {uri: "/v2/items?page=2"}}
- name: the route is accepted
  object: HTTPRoute/shop/store
  expect: {conditions: {Accepted: "True", ResolvedRefs: "True"}}
