- name: set, add and remove keep the rest
  filters: [query: {set: [{name: lang, value: en}], add: [{name: via, value: "a b&c"}], remove: [debug]}]
  uri: /?z=%7e&lang=de&debug=1&a
  want: {uri: "/?z=%7e&lang=en&a&via=a+b%26c"}
- name: set keeps the first place and drops the others
  filters: [query: {set: [{name: a, value: x}]}]
  uri: /?a=1&b=2&a=3&a
  want: {uri: "/?a=x&b=2"}
- name: set does nothing when the parameter is absent
  filters: [query: {set: [{name: a, value: x}]}]
  uri: /?A=1&aa=2
- name: add appends beside the same name
  filters: [query: {add: [{name: a, value: "2"}]}]
  uri: /?a=1
  want: {uri: "/?a=1&a=2"}
- name: add starts a query
  filters: [query: {add: [{name: "é=", value: "#\r\n"}]}]
  want: {uri: "/?%C3%A9%3D=%23%0D%0A"}
- name: an emptied query loses its question mark
  filters: [query: {remove: [a]}]
  uri: /p?a=1&a
  want: {uri: /p}
- name: names are compared decoded
  filters: [query: {remove: [a b, debug]}]
  uri: /?a+b=1&a%20b=2&%64ebug=3&a%2Bb=4
  want: {uri: "/?a%2Bb=4"}
- name: a broken value does not save a parameter
  filters: [query: {remove: [debug], set: [{name: role, value: guest}]}]
  uri: /?debug=%zz&role=admin%
  want: {uri: "/?role=guest"}
- name: broken names, empty pairs and semicolons are kept
  filters: [query: {remove: [debug]}]
  uri: /?%zz=1&&a=1;debug=2&debug=3
  want: {uri: "/?%zz=1&&a=1;debug=2"}
- name: a later redirect sees the edit
  filters: [query: {remove: [token]}, redirect: {}]
  uri: /?token=1&a=2
  want: {status: 302, response: {Location: ["http://example.com/?a=2"]}}
- name: an earlier redirect does not
  filters: [redirect: {}, query: {remove: [token]}]
  uri: /?token=1
  want: {status: 302, response: {Location: ["http://example.com/?token=1"]}}
- name: a name in two lists
  filters: [query: {add: [{name: a, value: "1"}], remove: [a]}]
  invalid: 'remove: parameter "a" is already in add'
- name: an empty name
  filters: [query: {remove: [""]}]
  invalid: has no name
