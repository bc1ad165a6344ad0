package oracle

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	kjson "k8s.io/apimachinery/pkg/util/json"
	kyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

func TestExamplesLoad(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		for _, path := range r.validFiles(t) {
			for _, version := range []string{r.version, ""} {
				loader := route.Loader{GatewayAPI: version, Channel: route.Experimental, Warn: func(p api.Problem) { t.Errorf("warning: %v", p) }}
				objects, err := loader.Load(path)
				if want := len(readObjects(path)); err != nil || len(objects) != want {
					t.Errorf("%s: got %d objects, want %d; error: %v", path, len(objects), want, err)
				}
			}
		}
	})
}

func TestInvalidExamplesAreRejected(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		for _, path := range r.invalidFiles(t) {
			_, err := route.Loader{GatewayAPI: r.version, Channel: route.Experimental}.Load(path)
			problems, ok := errors.AsType[api.Problems](err)
			if !ok {
				t.Errorf("%s: got %v, want problems", path, err)
			}
			for _, p := range problems {
				if p.Code != api.CodeInvalid || p.File != path || p.Line == 0 || p.Column == 0 || p.Field == "" {
					t.Errorf("problem without its code or place: %#v", p)
				}
			}
		}
	})
}

func (r *release) validFiles(t *testing.T) []string {
	return yamlFiles(t, filepath.Join(r.dir, "examples"), r.examples)
}

func (r *release) invalidFiles(t *testing.T) []string {
	return yamlFiles(t, filepath.Join(r.dir, "hack/invalid-examples"), r.invalidExamples)
}

// yamlFiles lists the files below a folder.
func yamlFiles(t *testing.T, folder string, want int) []string {
	t.Helper()
	var paths []string
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".yaml" {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) != want {
		t.Fatalf("%s: got %d files, want %d; error: %v", folder, len(paths), want, err)
	}
	return paths
}

// readObjects reads a file as kubectl does.
func readObjects(path string) []object {
	var objects []object
	for _, document := range must(kubectlDocuments(must(os.ReadFile(path)))) {
		if o := fromJSON(document); o != nil {
			objects = append(objects, o)
		}
	}
	return objects
}

// kubectlDocuments returns the JSON that kubectl makes of each YAML document.
func kubectlDocuments(text []byte) (documents [][]byte, err error) {
	reader := kyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text)))
	for {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err == nil {
			document, err = yaml.YAMLToJSON(document)
		}
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

func fromJSON(data []byte) (o object) {
	if err := kjson.Unmarshal(data, &o); err != nil {
		panic(err)
	}
	return o
}

// examples returns the objects of Gateway API's kinds in the given files.
func examples(paths []string) []object {
	var objects []object
	for _, path := range paths {
		for _, o := range readObjects(path) {
			if newest().servers[route.Experimental][typeOf(o)] != nil {
				objects = append(objects, o)
			}
		}
	}
	return objects
}
