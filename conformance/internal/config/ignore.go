package config

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/routekit/routekit/conformance/internal/strictyaml"
	"github.com/routekit/routekit/route/api"
)

// An Ignore hides the problems that meet all of its conditions.
type Ignore struct {
	Line int
	Used bool // it has hidden one

	code, object, file, message string
}

func (f *File) readIgnore(v strictyaml.Value) *Ignore {
	ig, reason, before := &Ignore{Line: v.Line()}, "", v.Problems()
	glob := func(v strictyaml.Value) string {
		pattern := v.Text()
		if _, err := path.Match(pattern, ""); err != nil {
			v.Errorf("%v", err)
		}
		return pattern
	}
	v.Struct(strictyaml.Fields{
		"code":    strictyaml.Into(&ig.code, strictyaml.Value.Text),
		"object":  strictyaml.Into(&ig.object, glob),
		"file":    strictyaml.Into(&ig.file, glob),
		"message": strictyaml.Into(&ig.message, strictyaml.Value.Text),
		"reason":  strictyaml.Into(&reason, strictyaml.Value.Text),
	})
	switch {
	case v.Problems() > before:
	case ig.code+ig.object+ig.file+ig.message == "":
		v.Errorf("say which problems to ignore, with code, object, file or message")
	case strings.TrimSpace(reason) == "":
		v.Errorf("give a reason for ignoring this")
	}
	if ig.file != "" {
		ig.file, _ = filepath.Abs(f.resolve(ig.file)) // fails only without a working directory
	}
	return ig
}

// Hides reports whether ig applies to p, and notes that it was of use.
func (ig *Ignore) Hides(p api.Problem) bool {
	isObject, _ := path.Match(ig.object, p.Object)
	hides := (ig.code == "" || ig.code == string(p.Code)) && (ig.object == "" || isObject) &&
		strings.Contains(p.Message, ig.message) && (ig.file == "" || ig.holds(p.File))
	ig.Used = ig.Used || hides
	return hides
}

// holds reports whether a file, or a folder above it, matches.
func (ig *Ignore) holds(file string) bool {
	name, err := filepath.Abs(file)
	for ; file != "" && err == nil && name != filepath.Dir(name); name = filepath.Dir(name) {
		if ok, _ := filepath.Match(ig.file, name); ok {
			return true
		}
	}
	return false
}
