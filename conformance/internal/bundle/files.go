package bundle

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// TestSuffix ends the name of a test file.
const TestSuffix = ".test.yaml"

func isTest(name string) bool { return strings.HasSuffix(name, TestSuffix) }

// A finder finds files as the loader does: through symbolic links, past hidden
// names, and each once.
type finder struct{ visited map[string]bool }

// find returns path if it is a file, and else the wanted files under it.
func (f *finder) find(path string, wanted func(name string) bool) (files []string, err error) {
	info, err := os.Stat(path)
	if err != nil || f.visit(path) {
		return nil, err
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		info, err := os.Stat(child)
		isDir := err == nil && info.IsDir()
		isFile := err != nil || info.Mode().IsRegular() // a broken link is reported below
		if strings.HasPrefix(entry.Name(), ".") || !isDir && (!isFile || !wanted(child)) {
			continue
		}
		found, err := f.find(child, wanted)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, err
}

// visit notes a path, and reports whether it was visited before.
func (f *finder) visit(path string) bool {
	if resolved, err := filepath.EvalSymlinks(path); err == nil { // a pipe has no name to resolve
		path = resolved
	}
	if f.visited == nil {
		f.visited = map[string]bool{}
	}
	before := f.visited[path]
	f.visited[path] = true
	return before
}

// FindTests returns the test files that paths name: files, "-", and the
// *.test.yaml under folders. A folder without any is an error.
func FindTests(paths []string) (files []string, err error) {
	seen := map[string]bool{}
	for _, path := range paths {
		found := []string{path}
		if path != "-" {
			if found, err = new(finder).find(path, isTest); err != nil {
				return nil, err
			}
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s holds no *%s file", path, TestSuffix)
		}
		for _, file := range found {
			if clean := filepath.Clean(file); !seen[clean] {
				seen[clean] = true
				files = append(files, file)
			}
		}
	}
	return files, nil
}

// ReadFile is [os.ReadFile] for a file of at most limit bytes.
func ReadFile(name string, limit int) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > int64(limit) {
		return nil, tooLarge(name, limit)
	}
	return ReadAll(f, name, limit)
}

// ReadAll is [io.ReadAll] for a stream of at most limit bytes.
func ReadAll(r io.Reader, name string, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(data) > limit {
		return nil, tooLarge(name, limit)
	}
	return data, err
}

func tooLarge(name string, limit int) error {
	return fmt.Errorf("%s: over the limit of %d bytes", name, limit)
}
