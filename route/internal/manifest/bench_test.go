package manifest_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"testing"

	"gopkg.in/yaml.v3"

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

// plainRoute has just the fields that manyRoutes writes.
type plainRoute struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string
	Metadata   struct{ Name, Namespace string }
	Spec       struct {
		ParentRefs []struct{ Name, Namespace string } `yaml:"parentRefs"`
		Hostnames  []string
		Rules      []struct {
			Matches []struct {
				Path struct{ Type, Value string }
			}
			BackendRefs []struct {
				Name string
				Port int
			} `yaml:"backendRefs"`
		}
	}
}

// BenchmarkParse compares loading, which validates, with decoding alone.
func BenchmarkParse(b *testing.B) {
	const routes = 10_000
	data := manyRoutes(routes)
	b.Run("routekit", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			if objects, err := route.Parse("routes.yaml", data); err != nil || len(objects) != routes {
				b.Fatal(len(objects), err)
			}
		}
	})
	b.Run("yaml.v3", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			var objects []*plainRoute
			var err error
			for decoder := yaml.NewDecoder(bytes.NewReader(data)); err == nil; {
				objects = append(objects, new(plainRoute))
				err = decoder.Decode(objects[len(objects)-1])
			}
			if !errors.Is(err, io.EOF) || len(objects)-1 != routes {
				b.Fatal(len(objects), err)
			}
		}
	})
}
