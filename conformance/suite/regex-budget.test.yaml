# The budget for the regular expressions of one route.
level: choice
feature: regex
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- {apiVersion: v1, kind: Service, metadata: {name: hit}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: miss}, spec: {ports: [{port: 80}]}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: usual}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [usual.example.com]
    rules:
    - matches: [{headers: [{type: RegularExpression, name: X-Agent, value: '(?i).*(redbot|redcrawler|redspider|redfetcher|redreader|redscanner|greenbot|greencrawler|greenspider|greenfetcher|greenreader|greenscanner|bluebot|bluecrawler|bluespider|bluefetcher|bluereader|bluescanner|blackbot|blackcrawler|blackspider|blackfetcher|blackreader|blackscanner|whitebot|whitecrawler|whitespider|whitefetcher|whitereader|whitescanner|greybot|greycrawler|greyspider|greyfetcher|greyreader|greyscanner|brownbot|browncrawler|brownspider|brownfetcher|brownreader|brownscanner|pinkbot|pinkcrawler|pinkspider|pinkfetcher|pinkreader|pinkscanner|goldbot|goldcrawler|goldspider|goldfetcher|goldreader|goldscanner|tealbot|tealcrawler|tealspider|tealfetcher|tealreader|tealscanner).*'}]}]
      backendRefs: [{name: hit, port: 80}]
    - matches: [{queryParams: [{type: RegularExpression, name: q, value: '\pL{1,200}'}]}]
      backendRefs: [{name: hit, port: 80}]
    - {backendRefs: [{name: miss, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: huge}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [huge.example.com]
    rules:
    - matches: [{path: {type: RegularExpression, value: '(.*){1000}(.*){1000}(.*){1000}(.*){1000}(.*){1000}'}}]
      backendRefs: [{name: hit, port: 80}]
    - {backendRefs: [{name: miss, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: sum}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [sum.example.com]
    rules:
    - matches: [{headers: [{type: RegularExpression, name: X-First, value: '.*a.{50}|one'}]}]
      backendRefs: [{name: hit, port: 80}]
    - matches: [{headers: [{type: RegularExpression, name: X-Second, value: '.*a.{50}|two'}]}]
      backendRefs: [{name: hit, port: 80}]
    - {backendRefs: [{name: miss, port: 80}]}
tests:
- name: a list of sixty words is within the budget
  request: {url: "http://usual.example.com/", headers: {X-Agent: "a TealScanner/2"}}
  expect: {backend: "default/hit:80"}
- name: 200 Unicode letters are within the budget
  request: {url: "http://usual.example.com/?q=%C3%A9t%C3%A9"}
  expect: {backend: "default/hit:80"}
- name: a rule with a huge pattern takes no requests
  request: {url: "http://huge.example.com/"}
  expect: {backend: "default/miss:80"}
- name: a huge pattern is reported
  object: HTTPRoute/default/huge
  expect: {conditions: {Accepted: "True", PartiallyInvalid: True/UnsupportedValue}}
- name: the first of two costly rules is within the budget
  request: {url: "http://sum.example.com/", headers: {X-First: one}}
  expect: {backend: "default/hit:80"}
- name: the rule that takes a route past its budget is dropped
  request: {url: "http://sum.example.com/", headers: {X-Second: two}}
  expect: {backend: "default/miss:80"}
- name: a route past its budget is reported
  object: HTTPRoute/default/sum
  expect: {conditions: {Accepted: "True", PartiallyInvalid: True/UnsupportedValue}}
