// This file finds the patches that may have changed an object, by walking the
// kustomizations from the folder that was built to the object's file. It does not
// apply them: a patch only counts where the rendered object has its values.

package kustomize

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

// A build is what the resources of one run of Kustomize share.
type build struct {
	files     *files
	temp, dir string
	edits     Edits

	once    sync.Once
	patches map[string][]layer // by the file of an object, in the order of applying
	entered map[string]bool    // folders
}

// A layer is a tree that gives an object some of its values: the original, or a patch.
type layer struct {
	root       *yaml.Node
	at         Place  // of the text that root was parsed from; without a line for a whole file
	kind, name string // patterns for the objects that a patch is for
}

func (b *build) patchesFor(file string) []layer {
	b.once.Do(func() {
		b.patches, b.entered = map[string][]layer{}, map[string]bool{}
		var outer []layer
		for _, component := range b.edits.Components {
			outer = append(outer, b.patchesIn(filepath.Join(b.dir, component))...)
		}
		for _, p := range b.edits.Patches {
			docs, _ := parse([]byte(p.Patch))
			outer = append(outer, layersOf(docs, p.At, p.Target["kind"], p.Target["name"])...)
		}
		for _, path := range slices.Concat([]string{"."}, b.edits.Resources, b.edits.Components) {
			b.enter(filepath.Join(b.dir, path), outer)
		}
	})
	return b.patches[file]
}

// enter notes the patches for a file, or for all that a folder includes.
func (b *build) enter(path string, outer []layer) {
	docs, _ := b.files.read(FileIn(path))
	if len(docs) == 0 {
		b.patches[path] = append(b.patches[path], outer...)
		return
	}
	dir, _ := filepath.EvalSymlinks(path)
	if b.entered[dir] { // Kustomize has refused any real cycle
		return
	}
	b.entered[dir] = true
	defer delete(b.entered, dir)
	patches := append(b.patchesIn(path), outer...)
	for _, field := range []string{"resources", "bases", "components"} {
		for _, n := range scalars(docs[0], field) {
			b.enter(filepath.Join(path, n.Value), patches)
		}
	}
}

// patchesIn returns the patches of a folder's kustomization, after those of its components.
func (b *build) patchesIn(dir string) (patches []layer) {
	file := FileIn(dir)
	docs, _ := b.files.read(file)
	if len(docs) == 0 {
		return nil
	}
	for _, n := range scalars(docs[0], "components") {
		patches = append(patches, b.patchesIn(filepath.Join(dir, n.Value))...)
	}
	for _, field := range patchFields {
		for _, item := range items(get(docs[0], field)) {
			kind, name := text(item, "target", "kind"), text(item, "target", "name")
			if path := patchFile(dir, item); path != "" {
				patch, _ := b.files.read(path)
				patches = append(patches, layersOf(patch, Place{File: path}, kind, name)...)
				continue
			}
			if inline := get(item, "patch"); inline != nil {
				item = inline
			}
			patch, _ := parse([]byte(item.Value))
			patches = append(patches, layersOf(patch, Place{File: file}.of(item), kind, name)...)
		}
	}
	return patches
}

var patchFields = []string{"patchesStrategicMerge", "patches", "patchesJson6902"}

// patchFile returns the file that an item of one of patchFields names, if any.
func patchFile(dir string, item *yaml.Node) string {
	path := filepath.Join(dir, text(item)+text(item, "path"))
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return ""
	}
	return path
}

// PatchFiles returns the files that a folder's kustomization uses as patches.
func PatchFiles(dir string) (paths []string) {
	docs, _ := readFile(FileIn(dir))
	for _, doc := range docs {
		for _, field := range patchFields {
			for _, item := range items(get(doc, field)) {
				if path := patchFile(dir, item); path != "" {
					paths = append(paths, path)
				}
			}
		}
	}
	return paths
}

// layersOf returns a layer for each strategic merge patch, and for each operation
// of a JSON patch that writes a value.
func layersOf(docs []*yaml.Node, at Place, kind, name string) (layers []layer) {
	for _, doc := range docs {
		if doc.Kind == yaml.MappingNode {
			l := layer{doc, at, kind, name}
			if kind+name == "" {
				l.kind, l.name = regexp.QuoteMeta(text(doc, "kind")), regexp.QuoteMeta(text(doc, "metadata", "name"))
			}
			layers = append(layers, l)
		}
		for _, op := range items(doc) {
			if value := get(op, "value"); value != nil && text(op, "op") != "test" {
				layers = append(layers, layer{under(text(op, "path"), value), at, kind, name})
			}
		}
	}
	return layers
}

// fixedIndex is the tag of a list that [under] made up. Its only item belongs at
// the index that its Value holds.
const fixedIndex = "!index"

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// under returns a tree that has value at a JSON pointer. The nodes above value have no line.
func under(pointer string, value *yaml.Node) *yaml.Node {
	for _, step := range slices.Backward(strings.Split(pointer, "/")[1:]) {
		if _, err := strconv.Atoi(step); err == nil {
			value = &yaml.Node{Kind: yaml.SequenceNode, Tag: fixedIndex, Value: step, Content: []*yaml.Node{value}}
		} else if step == "-" {
			value = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{value}}
		} else {
			key := &yaml.Node{Kind: yaml.ScalarNode, Value: pointerEscapes.Replace(step)}
			value = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}}
		}
	}
	return value
}

// isFor reports whether a patch may be for an object, which Kustomize knows by
// each name that it has had on the way from its original name to its last.
func (l layer) isFor(kind, original, last string) bool {
	matches := func(pattern, s string) bool {
		ok, _ := regexp.MatchString("^(?:"+pattern+")$", s)
		return ok || pattern == ""
	}
	between := strings.Contains(last, l.name) && strings.Contains(l.name, original)
	return matches(l.kind, kind) && (between || matches(l.name, original) || matches(l.name, last))
}
