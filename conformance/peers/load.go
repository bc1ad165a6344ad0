package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/route"
)

// enterLoad is the one race on the wall clock and on all cores, since routekit
// parses documents in parallel.
func (z size) enterLoad(f *field) error {
	w := hostsWorkload(z.routes, false)
	data := manifests(w.rules)
	objects, err := route.Parse("routes.yaml", data)
	if err != nil {
		return err
	}
	plain, err := decodePlain(data)
	if last := len(w.rules) - 1; err != nil || plain[last/rulesInRoute].Spec.Rules[last%rulesInRoute].Matches[0].Path.Value != w.rules[last].path {
		return errors.Join(errors.New("yaml.v3 misread the routes"), err)
	}
	onAllCores := func(load func()) func() float64 {
		return func() float64 {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.NumCPU()))
			start := wallTime()
			load()
			return float64(wallTime() - start)
		}
	}
	f.addSampler(routekit, onAllCores(func() { _, _ = route.Parse("routes.yaml", data) })) // checked above
	f.addSampler(yamlV3, onAllCores(func() { _, _ = decodePlain(data) }))

	objects = append(objects, gateway(httpListener))
	for i := range z.routes {
		objects = append(objects, service(i))
	}
	return checkTable(route.Compile(objects), newQuiz(w.requests(100)))
}

// manifests returns the HTTPRoutes for some prefix rules, as people write them.
func manifests(rules []rule) []byte {
	var data []byte
	for i, chunk := range slices.Collect(slices.Chunk(rules, rulesInRoute)) {
		data = fmt.Appendf(data, `---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: %s
  namespace: default
spec:
  parentRefs:
  - name: edge
  hostnames:
  - %q
  rules:
`, routeName(i), chunk[0].host)
		for _, r := range chunk {
			data = fmt.Appendf(data, `  - matches:
    - path:
        type: PathPrefix
        value: %s
    backendRefs:
    - name: %s
      port: 80
`, r.path, routeName(i))
		}
	}
	return data
}

// A plainRoute has just the fields that the manifests use.
type plainRoute struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string
	Metadata   struct{ Name, Namespace string }
	Spec       struct {
		ParentRefs []struct{ Name string } `yaml:"parentRefs"`
		Hostnames  []string
		Rules      []struct {
			Matches     []struct{ Path struct{ Type, Value string } }
			BackendRefs []struct {
				Name string
				Port int
			} `yaml:"backendRefs"`
		}
	}
}

func decodePlain(data []byte) (routes []*plainRoute, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		r := new(plainRoute)
		if err := decoder.Decode(r); errors.Is(err, io.EOF) {
			return routes, nil
		} else if err != nil {
			return nil, err
		}
		routes = append(routes, r)
	}
}
