package conformance

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"

	"github.com/routekit/routekit/conformance/internal/bundle"
	"github.com/routekit/routekit/conformance/internal/strictyaml"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// maxDocumentBytes is the loader's default limit on a document. A test file is
// one document, so the objects of a larger one are read from Manifests.
const maxDocumentBytes = 4 << 20

// A Load replaces all that a [Driver] has loaded.
type Load struct {
	Manifests string `json:"manifests"` // YAML documents
	Strict    bool   `json:"strict"`    // assume nothing that is missing

	origin *origin // nil unless Manifests came from a test file
}

// Objects reads the manifests with a loader, and returns what its Load would.
// If they are still as a test file gave them, objects and problems have the
// files and lines at which they were written.
func (l *Load) Objects(loader route.Loader) ([]api.Object, error) {
	o := l.origin
	switch {
	case o == nil || o.text.String() != l.Manifests || len(o.inline) > maxDocumentBytes:
		return loader.Parse("manifests", []byte(l.Manifests))
	case o.inline == nil && o.held == nil:
		return loader.Load(o.paths...)
	case o.onDisk: // in one call, which finds an object that is there twice
		return loader.Load(append(slices.Clone(o.paths), o.file)...)
	}
	objects, err := loader.Load(o.paths...)
	for _, file := range append(slices.Clone(o.held), heldFile{o.file, o.inline}) {
		more, moreErr := loader.Parse(file.name, file.data)
		objects, err = append(objects, more...), cmp.Or(err, moreErr)
	}
	return objects, err
}

// An origin is where a test file keeps its manifests.
type origin struct {
	file     string
	onDisk   bool     // file can be read again
	embedded bool     // file is in the built-in suite
	paths    []string // manifests on disk
	held     []heldFile
	inline   []byte // the file's content, if it has objects
	text     bundle.Bundle
}

// A heldFile is a manifest of the built-in suite.
type heldFile struct {
	name string
	data []byte
}

func (o *origin) readManifests(v strictyaml.Value) {
	for _, item := range v.List() {
		if err := o.addManifests(item.Text()); err != nil {
			item.Errorf("%v", err)
		}
	}
}

func (o *origin) addManifests(name string) error {
	if name == "" {
		return errors.New("want the path of a file or a folder")
	}
	if o.embedded {
		name = path.Join(path.Dir(o.file), name)
		data, err := suite.ReadFile(name)
		o.held = append(o.held, heldFile{name, data})
		o.text.Add(name, data, nil)
		return err
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(o.file), name)
	}
	if name == "-" { // a file here, but standard input to a loader
		name = "./-"
	}
	o.paths = append(o.paths, name)
	return o.text.AddPath(name)
}

func (o *origin) readObjects(v strictyaml.Value, content []byte) {
	for _, item := range v.List() {
		text, lines := item.Extract()
		o.text.Add(o.file, text, lines)
		o.inline = content
	}
}
