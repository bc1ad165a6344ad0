// Flux changes a folder's kustomization before it builds it. This file writes the
// kustomization that has the same effect from a temporary folder.

package kustomize

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Edits are changes to a kustomization. The zero value changes nothing.
type Edits struct {
	Namespace, NamePrefix, NameSuffix string
	Labels, Annotations               map[string]string
	Components                        []string // relative to the folder
	Patches                           []Patch

	// Unrestricted lets a kustomization read files outside its folder. Every edit
	// but Namespace, Labels and Annotations needs it.
	Unrestricted bool

	// Resources stand in for the kustomization of a folder that has none. They
	// are relative to the folder.
	Resources []string
}

// A Patch is an item of a kustomization's patches.
type Patch struct {
	Patch  string            `yaml:"patch"`
	Target map[string]string `yaml:"target,omitempty"`
	At     Place             `yaml:"-"` // of the text
}

// kustomization returns the text for a folder from which the path back leads to dir.
func (e Edits) kustomization(dir, back string) ([]byte, error) {
	k, err := e.base(dir, back)
	if err != nil {
		return nil, err
	}
	set := func(parent *yaml.Node, key, value string) {
		if value != "" {
			*ensure(parent, key, yaml.ScalarNode) = yaml.Node{Kind: yaml.ScalarNode, Value: value, Style: yaml.DoubleQuotedStyle}
		}
	}
	add := func(key string, value any) {
		item, list := new(yaml.Node), ensure(k, key, yaml.SequenceNode)
		err = errors.Join(err, item.Encode(value))
		list.Content = append(list.Content, item)
	}
	set(k, "namespace", e.Namespace)
	set(k, "namePrefix", e.NamePrefix)
	set(k, "nameSuffix", e.NameSuffix)
	for _, name := range slices.Sorted(maps.Keys(e.Annotations)) {
		set(ensure(k, "commonAnnotations", yaml.MappingNode), name, e.Annotations[name])
	}
	if len(e.Labels) > 0 {
		add("labels", map[string]map[string]string{"pairs": e.Labels})
	}
	for _, resource := range e.Resources {
		add("resources", path.Join(back, filepath.ToSlash(resource)))
	}
	for _, component := range e.Components {
		add("components", path.Join(back, component))
	}
	for _, patch := range e.Patches {
		add("patches", patch)
	}
	add("buildMetadata", "originAnnotations")
	if err != nil {
		return nil, err
	}
	return yaml.Marshal(k)
}

// base returns the kustomization to edit. One that merely includes dir will do,
// unless the order of steps matters: components and patches come before the
// folder's own namespace and prefix. Then it is a copy, with paths that lead back.
func (e Edits) base(dir, back string) (*yaml.Node, error) {
	k, file := &yaml.Node{Kind: yaml.MappingNode}, FileIn(dir)
	if file == "" {
		return k, nil
	}
	if len(e.Components)+len(e.Patches)+len(e.NamePrefix)+len(e.NameSuffix) > 0 {
		if docs, err := readFile(file); err == nil && len(docs) == 1 && docs[0].Kind == yaml.MappingNode {
			eachPath(docs[0], func(n *yaml.Node) { n.Value = rebase(n.Value, dir, back) })
			return docs[0], nil
		} // else Kustomize will say what is wrong with it
	}
	ensure(k, "resources", yaml.SequenceNode).Content = []*yaml.Node{{Kind: yaml.ScalarNode, Value: back}}
	return k, nil
}

// rebase leaves alone what is not a local path: a URL, or YAML written inline.
func rebase(entry, dir, back string) string {
	if _, err := os.Lstat(filepath.Join(dir, entry)); err == nil {
		return path.Join(back, entry)
	}
	if key, file, ok := strings.Cut(entry, "="); ok && !strings.Contains(file, "=") { // of a generator
		return key + "=" + rebase(file, dir, back)
	}
	return entry
}

// pathFields are where a kustomization names files and folders.
var pathFields = []string{
	"resources", "bases", "components", "crds", "configurations", "generators", "transformers", "validators",
	"patches.path", "patchesJson6902.path", "patchesStrategicMerge", "replacements.path", "openapi.path",
	"configMapGenerator.files", "configMapGenerator.envs", "configMapGenerator.env",
	"secretGenerator.files", "secretGenerator.envs", "secretGenerator.env",
}

func eachPath(kustomization *yaml.Node, visit func(*yaml.Node)) {
	for _, field := range pathFields {
		for _, n := range scalars(kustomization, strings.Split(field, ".")...) {
			visit(n)
		}
	}
}

// Scan returns the resources of a folder without a kustomization as Flux finds
// them: the YAML files below it, and the folders that have a kustomization. It
// passes over what Flux would have to be told to ignore: hidden names, Helm
// charts, YAML that is no manifest, and whatever skip returns true for.
func Scan(dir string, skip func(path string) bool) (resources []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		full := filepath.Join(dir, name)
		_, noChart := os.Stat(filepath.Join(full, "Chart.yaml"))
		switch extension := path.Ext(name); {
		case strings.HasPrefix(entry.Name(), ".") || noChart == nil || skip(full):
		case entry.IsDir() && FileIn(full) == "":
			return nil
		case entry.IsDir():
			resources = append(resources, name)
		case extension == ".yaml" || extension == ".yml":
			data, err := os.ReadFile(full)
			if text := strings.ReplaceAll(string(data), "\x00", ""); strings.Contains(text, "apiVersion") { // in UTF-16 too
				resources = append(resources, name)
			}
			return err
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return resources, err
}
