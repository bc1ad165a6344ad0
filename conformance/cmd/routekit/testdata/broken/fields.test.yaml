tests:
- request: {url: "http://a.test/"}
  expect: {bakend: "default/web:80"}
- request: {url: "http://a.test/"}
  expect: {}
