- name: set replaces every line, add appends, remove drops
  filters: [request: {set: [{name: x-a, value: new}], add: [{name: x-b, value: two}], remove: [X-C]}]
  header: {X-A: [one, two], X-B: [one], X-C: [one, two], X-D: [kept]}
  want: {header: {X-A: [new], X-B: [one, two], X-D: [kept]}}
- name: a request without headers
  filters: [request: {set: [{name: a, value: "1"}], add: [{name: b, value: "2"}], remove: [c]}]
  want: {header: {A: ["1"], B: ["2"]}}
- name: of equal names in one list the first counts
  filters: [request: {set: [{name: a, value: "1"}, {name: A, value: "2"}], add: [{name: b, value: "1"}, {name: B, value: "2"}]}]
  want: {header: {A: ["1"], B: ["1"]}}
- name: filters run in order
  filters:
  - request: {remove: [a], set: [{name: b, value: "1"}]}
  - request: {add: [{name: a, value: new}], remove: [b]}
  header: {A: [old]}
  want: {header: {A: [new]}}
- name: setting Host changes the host
  filters: [request: {set: [{name: host, value: "inner.example:8080"}]}]
  want: {host: "inner.example:8080"}
- name: adding or removing Host does nothing
  filters: [request: {add: [{name: Host, value: inner.example}]}, request: {remove: [Host]}]
- name: space around a value is dropped
  filters: [request: {set: [{name: a, value: " x y\t"}]}]
  want: {header: {A: [x y]}}
- name: response edits leave the request alone
  filters: [response: {set: [{name: a, value: new}], add: [{name: set-cookie, value: b=2}], remove: [server]}]
  header: {Server: [kept]}
  backend: {A: [old], Set-Cookie: [a=1], Server: [hidden]}
  want: {header: {Server: [kept]}, response: {A: [new], Set-Cookie: [a=1, b=2]}}
- name: a line break in a value
  filters: [request: {set: [{name: a, value: "x\r\nAdmin: 1"}]}]
  invalid: "set: the value of header a holds a control character"
- name: a line break in a response value
  filters: [response: {add: [{name: a, value: "x\nSet-Cookie: s=1"}]}]
  invalid: "add: the value of header a"
- name: a pseudo-header
  filters: [request: {set: [{name: ":path", value: /admin}]}]
  invalid: '":path" is not a valid header name'
- name: an empty name
  filters: [request: {remove: [""]}]
  invalid: 'remove: "" is not a valid header name'
- name: a Host that is not one
  filters: [request: {set: [{name: Host, value: "a.example/path"}]}]
  invalid: is not a valid host
- name: two actions for one name
  filters: [request: {set: [{name: a, value: "1"}], remove: [A]}]
  invalid: 'remove: header "A" is also in set'
