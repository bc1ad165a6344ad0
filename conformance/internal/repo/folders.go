// This file decides which files in a folder are not manifests to be applied as
// they are: a chart's templates, Kustomize's patches, and what the user excludes.

package repo

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/routekit/routekit/conformance/internal/bundle"
	"github.com/routekit/routekit/conformance/internal/kustomize"
	"github.com/routekit/routekit/route/api"
)

type folders struct {
	exclude []string
	scanned map[string]bool // folders that were searched for kustomizations
	patches map[string]bool
	found   map[string]bool // files that the user did not name one by one
	notices []api.Problem
}

func newFolders(exclude []string) *folders {
	f := &folders{scanned: map[string]bool{}, patches: map[string]bool{}, found: map[string]bool{}}
	for _, pattern := range exclude {
		if strings.Contains(filepath.ToSlash(pattern), "/") {
			pattern = absolute(pattern)
		}
		f.exclude = append(f.exclude, pattern)
	}
	return f
}

// absolute gives one spelling to the paths from a folder's walk and from Kustomize.
func absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	here, _ := kustomize.RealPath(".") // without it, paths are compared as given
	return filepath.Join(here, path)
}

func (f *folders) excludes(path string) bool {
	return slices.ContainsFunc(f.exclude, func(pattern string) bool {
		name := filepath.Base(path)
		if filepath.IsAbs(pattern) {
			name = absolute(path)
		}
		matches, _ := filepath.Match(pattern, name)
		return matches
	})
}

// skip is the loader's Skip.
func (f *folders) skip(path string) bool {
	f.findPatches(filepath.Dir(path))
	if f.patches[path] || f.excludes(path) {
		return true
	}
	if isInTemplates(path) {
		if text := textOf(path); strings.Contains(text, "{{") {
			if at := routingKind.FindStringIndex(text); at != nil {
				f.notices = append(f.notices, api.Problem{
					Severity: api.SeverityNotice, Code: api.CodeUnchecked, File: path, Line: 1 + strings.Count(text[:at[0]], "\n"),
					Message: "not checked, because it is a chart's template; pass the output of helm template instead",
				})
			}
			return true
		}
	}
	f.found[path] = true
	return false
}

// findPatches notes the patches of all kustomizations in and below a folder.
func (f *folders) findPatches(root string) {
	if f.scanned[root] {
		return
	}
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error { // the loader reports what cannot be read
		switch dir := filepath.Join(root, name); {
		case err != nil || !entry.IsDir():
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		default:
			f.scanned[dir] = true
			for _, patch := range kustomize.PatchFiles(dir) {
				f.patches[patch] = true
			}
		}
		return nil
	})
}

func isInTemplates(path string) bool {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) == "templates" {
			if _, err := os.Stat(filepath.Join(dir, "..", "Chart.yaml")); err == nil {
				return true
			}
		}
	}
	return false
}

var routingKind = regexp.MustCompile(`kind"?: *["']?((HTTP|GRPC|TLS|TCP|UDP)Route|Gateway|ListenerSet|Ingress)\b`)

// textOf returns a regular file's text well enough to search it for ASCII, even if it is UTF-16.
func textOf(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, _ := bundle.ReadFile(path, 256<<20) // the loader reports what cannot be read
	return strings.ReplaceAll(string(data), "\x00", "")
}
