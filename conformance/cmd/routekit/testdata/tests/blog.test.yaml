manifests: [../lone.yaml]
level: spec
tests:
- name: posts are served
  request: {url: "http://blog.example.com/posts/1"}
  expect: {backend: "default/posts:80"}
- name: the rest is not found
  level: choice
  request: {url: "http://blog.example.com/"}
  expect: {status: 404}
