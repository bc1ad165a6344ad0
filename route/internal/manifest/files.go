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
	return b.add(&file{name: path}, info)
}

func (b *Batch) add(f *file, info fs.FileInfo) error {
	if earlier := b.visit(f); earlier != nil {
		if earlier.found && !f.found {
			earlier.name, earlier.found = f.name, false
		}
		return nil
	}
	if info.IsDir() {
		return b.addFolder(f.name)
	}
	r, err := os.Open(f.name)
	if err != nil {
		return err
	}
	defer r.Close()
	return b.read(f, r, info.Size())
}

// visit notes f, unless it was read before, by whatever name: then it returns
// that file. This ends loops of symbolic links.
func (b *Batch) visit(f *file) (earlier *file) {
	resolved, err := filepath.EvalSymlinks(f.name)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	if err != nil {
		return nil // a pipe has no name to resolve; opening reports any other cause
	}
	if b.visited == nil {
		b.visited = make(map[string]*file)
	}
	if earlier = b.visited[resolved]; earlier == nil {
		b.visited[resolved] = f
	}
	return earlier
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
		if b.Skip != nil && b.Skip(path) {
			continue
		}
		info, err := os.Stat(path)
		switch {
		case err != nil && (isManifestName(path) || entry.IsDir()):
			return err
		case err == nil && (info.IsDir() || info.Mode().IsRegular() && isManifestName(path)):
			if err := b.add(&file{name: path, found: true}, info); err != nil {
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
		f.stop = api.Problems{invalid(f, refusal.Pos, refusal.Message)}
		chunks = append(chunks, document.Chunk{})
	} else if errors.Is(err, errTooMuchInput) {
		message := "the input is larger than the limit of " + document.ByteCount(b.MaxBytes)
		b.tooMuch = api.Problems{invalid(f, document.Pos{Line: 1, Column: 1}, message)}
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

func invalid(f *file, at document.Pos, message string) api.Problem {
	return api.Problem{
		Severity: api.SeverityError, Code: api.CodeInvalid, Message: message,
		File: f.name, Line: int(at.Line), Column: int(at.Column),
	}
}

func ignored(f *file, at document.Pos, message string) api.Problem {
	p := invalid(f, at, message)
	p.Severity, p.Code = api.SeverityWarning, api.CodeIgnored
	return p
}
