package manifest

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/document"
)

// A file is one input.
type file struct {
	name  string
	found bool         // in a folder, where other YAML is to be expected
	stop  api.Problems // why it was not read to its end
}

type chunk struct {
	document.Chunk
	file *file
}

// AddPath reads a file, or the manifests in and below a folder.
func (b *Batch) AddPath(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return b.add(path, info, false)
}

func (b *Batch) add(path string, info fs.FileInfo, found bool) error {
	if b.visit(path, found) {
		return nil
	}
	if info.IsDir() {
		return b.addFolder(path)
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return b.read(&file{name: path, found: found}, f, info.Size())
}

// visit reports whether path was read before, by whatever name. That ends loops
// of symbolic links. A file that is named is read even if it was found before.
func (b *Batch) visit(path string, found bool) bool {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	if err != nil {
		return false // a pipe has no name to resolve; opening reports any other cause
	}
	if b.visited == nil {
		b.visited = make(map[string]bool)
	}
	named, seen := b.visited[resolved]
	b.visited[resolved] = named || !found
	return named || seen && found
}

func (b *Batch) addFolder(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		// This skips .git, editors' leftovers, and the ..data of a mounted ConfigMap,
		// whose files are reached through their visible links.
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		switch {
		case err != nil && (isManifestName(path) || entry.IsDir()):
			return err
		case err == nil && (info.IsDir() || info.Mode().IsRegular() && isManifestName(path)):
			if err := b.add(path, info, true); err != nil {
				return err
			}
		}
	}
	return nil
}

func isManifestName(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".yaml", ".yml", ".json":
		return true
	}
	return false
}

// AddReader reads manifests that are known to take at least size bytes.
func (b *Batch) AddReader(name string, r io.Reader, size int64) error {
	return b.read(&file{name: name}, r, size)
}

var errTooMuchInput = errors.New("too much input")

func (b *Batch) read(f *file, r io.Reader, size int64) error {
	if b.tooMuch != nil {
		return nil
	}
	var chunks []document.Chunk
	err := errTooMuchInput
	if size <= int64(b.MaxBytes)-b.bytesRead {
		chunks, err = document.Split(&meteredReader{r, b}, b.Limits)
	}
	if refusal, ok := errors.AsType[*document.Error](err); ok {
		f.stop = api.Problems{invalid(f, refusal)}
		chunks = append(chunks, document.Chunk{})
	} else if errors.Is(err, errTooMuchInput) {
		message := "the input is larger than the limit of " + document.ByteCount(b.MaxBytes)
		b.tooMuch = api.Problems{invalid(f, &document.Error{Pos: document.Pos{Line: 1, Column: 1}, Message: message})}
		return nil
	} else if err != nil {
		return err
	}
	for _, c := range chunks {
		b.chunks = append(b.chunks, chunk{c, f})
	}
	return nil
}

// A meteredReader fails once its batch has read more than it may.
type meteredReader struct {
	io.Reader
	batch *Batch
}

func (m *meteredReader) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if m.batch.bytesRead += int64(n); m.batch.bytesRead > int64(m.batch.MaxBytes) {
		return 0, errTooMuchInput
	}
	return n, err
}

func invalid(f *file, err *document.Error) api.Problem {
	return api.Problem{
		Severity: api.SeverityError, Code: api.CodeInvalid, Message: err.Message,
		File: f.name, Line: int(err.Pos.Line), Column: int(err.Pos.Column),
	}
}
