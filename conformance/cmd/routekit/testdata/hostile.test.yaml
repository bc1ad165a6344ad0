manifests: [hostile.yaml]
feature: "\e[2J"
tests:
- name: "\e[2J\"/><testcase name=\"]]>&\0"
  request: {url: "http://a.test/body?\e[2J"}
  expect: {response: {headers: {"\e[2J": "</failure>${x}"}}}
