package conformance

import (
	"embed"
	"io/fs"
)

//go:embed suite/*.yaml
var suite embed.FS

// Suite returns the files of the built-in suite.
func Suite() ([]*File, error) {
	names, err := fs.Glob(suite, "suite/*.test.yaml")
	if err != nil {
		return nil, err
	}
	files := make([]*File, len(names))
	for i, name := range names {
		data, err := suite.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if files[i], err = (&origin{file: name, embedded: true}).parse(data); err != nil {
			return nil, err
		}
	}
	return files, nil
}
