package main

import (
	"bytes"
	"errors"
	"io"

	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/route/api"
)

var packCommand = &command{
	name: "pack", args: "-f PATH",
	summary: "Print manifests with their proposed fields in carriers, for a cluster",
	about: `Gateway API's CRDs drop the proposed fields, such as cookie matches. This moves
them into objects of routekit's own kinds, and keeps all other objects, Secrets
too. The cluster needs the carriers' CRDs and a controller built on routekit.`,
	examples: `routekit pack -f deploy/ | kubectl apply -f -
kustomize build overlays/prod | routekit pack -f -`,
	setUp: func(c *call, flags *flagSet) func([]string) error {
		in := &input{call: c}
		flags.each(&in.Files, "f, filename", "PATH", "a file, a folder, or - for standard input")
		in.declareText(flags)
		return func(args []string) error { return c.pack(in, append(in.Files, args...)) }
	},
}

func (c *call) pack(in *input, paths []string) error {
	if len(paths) == 0 {
		return usagef("name the manifests with -f PATH")
	}
	loader := in.loader()
	loader.Warn = func(p api.Problem) { in.warnings = append(in.warnings, p) }
	text, err := loader.Pack(paths...)
	if _, isInvalid := errors.AsType[api.Problems](err); isInvalid {
		return err
	} else if err != nil {
		return unreadable(err)
	}
	c.warn(in.warnings)
	if c.format == "json" {
		return c.printList(text)
	}
	_, err = c.out.Write(text)
	return err
}

// printList prints YAML documents as the JSON of a Kubernetes List.
func (c *call) printList(text []byte) error {
	items := []any{}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var item any
		if err := decoder.Decode(&item); errors.Is(err, io.EOF) {
			return c.printJSON(map[string]any{"apiVersion": "v1", "kind": "List", "items": items})
		} else if err != nil {
			return err
		}
		items = append(items, item)
	}
}
