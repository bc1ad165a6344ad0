package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/conformance/internal/jsonyaml"
	"github.com/routekit/routekit/route"
)

// formatFile returns a test file that loads l and expects want of q. What only
// got has is expected to be absent, so that a driver which gives got fails it.
func formatFile(l Load, name string, q Query, want, got route.Outcome) ([]byte, error) {
	objects := &yaml.Node{Kind: yaml.SequenceNode}
	for dec := yaml.NewDecoder(strings.NewReader(l.Manifests)); ; {
		var doc yaml.Node
		if err := dec.Decode(&doc); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("manifests: %w", err)
		}
		if doc.Content[0].Kind == yaml.MappingNode {
			objects.Content = append(objects.Content, doc.Content[0])
		}
	}
	type test struct {
		Name string `json:"name"`
		Query
		Expect map[string]any `json:"expect"`
	}
	tests, err := jsonyaml.Node([]test{{name, q, expectation(want, got)}})
	if err != nil {
		return nil, err
	}
	return jsonyaml.Encode(struct {
		Strict         bool
		Objects, Tests *yaml.Node
	}{l.Strict, objects, tests})
}

func expectation(want, got route.Outcome) map[string]any {
	fields := jsonFields(want)
	addNulls(fields, jsonFields(got))
	return fields
}

func jsonFields(o route.Outcome) map[string]any {
	fields := map[string]any{}
	data, _ := json.Marshal(o) // only a share that is not a number fails, and then gives no fields
	_ = json.Unmarshal(data, &fields)
	return fields
}

// addNulls gives want a null for each field, at any depth, that only got has.
func addNulls(want, got map[string]any) {
	for name, value := range got {
		inWant, _ := want[name].(map[string]any)
		inGot, _ := value.(map[string]any)
		if inWant != nil {
			addNulls(inWant, inGot)
		} else if want[name] == nil {
			want[name] = nil
		}
	}
}
