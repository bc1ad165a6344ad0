manifests: [../lone.yaml]
tests:
- name: the feed is served
  request: {url: "http://blog.example.com/rss"}
  expect: {backend: "default/feed:80"}
- name: the route is accepted
  object: HTTPRoute/default/blog
  expect: {conditions: {Accepted: "True"}}
