package manifest_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/routekit/routekit/route"
)

// manyRoutes returns n HTTPRoutes of ten rules each.
func manyRoutes(n int) []byte {
	var b bytes.Buffer
	for i := range n {
		fmt.Fprintf(&b, `---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: route-%d
  namespace: team-%d
spec:
  parentRefs:
  - name: edge
    namespace: infra
  hostnames:
  - app-%[1]d.example.com
  rules:
`, i, i%100)
		for j := range 10 {
			fmt.Fprintf(&b, `  - matches:
    - path:
        type: PathPrefix
        value: /api/v%d/items-%d
    backendRefs:
    - name: service-%[1]d
      port: 8080
`, j, i)
		}
	}
	return b.Bytes()
}

// BenchmarkGrowth shows whether time and memory grow in line with the input. The
// larger lists are past the limit of a document, and so are read item by item.
func BenchmarkGrowth(b *testing.B) {
	forms := []struct {
		name string
		from func(documents []byte) []byte
	}{
		{"documents", func(documents []byte) []byte { return documents }},
		{"YAMLList", func(documents []byte) []byte {
			items := bytes.ReplaceAll(bytes.ReplaceAll(documents, []byte("\n"), []byte("\n  ")), []byte("  ---"), []byte("-"))
			return append([]byte("kind: List\nitems:\n-"), items[len("---"):]...)
		}},
		{"JSONList", func(documents []byte) []byte {
			objects, _ := route.Parse("f", documents)
			list, _ := json.MarshalIndent(map[string]any{"kind": "List", "items": objects}, "", " ")
			return list
		}},
	}
	for _, form := range forms {
		for _, routes := range []int{100, 1000, 10_000} {
			b.Run(fmt.Sprint(form.name, "/", routes), func(b *testing.B) {
				data := form.from(manyRoutes(routes))
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					if objects, err := route.Parse("f", data); err != nil || len(objects) != routes {
						b.Fatal(len(objects), err)
					}
				}
			})
		}
	}
}
