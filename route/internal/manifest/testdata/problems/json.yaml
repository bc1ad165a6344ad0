# Slips in JSON are named in the terms of JSON.
{"apiVersion": "v1",
 "kind": "Service"
 "metadata": {"name": "comma"}}
---
{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}}
{"apiVersion": "v1", "kind": 
---
{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "é", "name": "b"}, "spec": {"ports": [{"port": "80"}]}}
---
{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a"}, "spec": { /* web */ "ports": []}}
---
// exported
{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a"}}
---
{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "yaml", "labels": {"path": /*}}}
