package conformance

import (
	"bytes"
	"encoding/json"

	"github.com/routekit/routekit/route/api"
)

// epoch is the transition time of every condition that [Routekit] reports.
// Kubernetes stores none without one, and a clock would make replies differ.
const epoch = "1970-01-01T00:00:00Z"

// asStored returns the JSON of a status as Kubernetes would store it.
func asStored(status api.Status) (json.RawMessage, error) {
	data, err := json.Marshal(status)
	if err != nil {
		return nil, err
	}
	var tree any
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	if err := dec.Decode(&tree); err != nil {
		return nil, err
	}
	addTransitionTimes(tree, "")
	return json.Marshal(tree)
}

func addTransitionTimes(node any, field string) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			addTransitionTimes(item, field)
		}
	case map[string]any:
		if field == "conditions" {
			node["lastTransitionTime"] = epoch
		}
		for name, value := range node {
			addTransitionTimes(value, name)
		}
	}
}
