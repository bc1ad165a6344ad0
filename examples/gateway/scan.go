package main

// This file lists the manifests as route.Load finds them, so that two listings
// tell which have changed.

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A listing holds the manifests by path. A nil value is one that cannot be read.
type listing map[string]fs.FileInfo

// changedSince returns the paths that are new, gone or different.
func (l listing) changedSince(before listing) (paths []string) {
	for path, info := range l {
		if old, existed := before[path]; !existed || !unchanged(old, info) {
			paths = append(paths, path)
		}
	}
	for path := range before {
		if _, exists := l[path]; !exists {
			paths = append(paths, path)
		}
	}
	return paths
}

// replaced reports whether a rename has put a whole file in the place of old.
func replaced(old, info fs.FileInfo) bool {
	return old != nil && info != nil && info.Size() > 0 && !os.SameFile(old, info)
}

func unchanged(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size() && a.Mode() == b.Mode()
}

// scan lists the files that route.Load reads, and watches the folders in which
// they could be changed or replaced.
func (w *watcher) scan() listing {
	s := scanner{watcher: w, files: listing{}, watched: map[string]bool{}, entered: map[string]bool{}}
	for _, path := range w.paths {
		s.watch(filepath.Dir(filepath.Clean(path)))
		s.visit(path, true)
	}
	for _, dir := range w.events.WatchList() {
		if !s.watched[dir] {
			_ = w.events.Remove(dir) // fails if the folder is gone, and then so is the watch
		}
	}
	return s.files
}

type scanner struct {
	*watcher
	files            listing
	watched, entered map[string]bool // by real path
}

// visit adds a file or folder. A file that the user named may have any name.
func (s *scanner) visit(path string, named bool) {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		s.enter(path)
	case named || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
		s.files[path] = info
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			s.watch(filepath.Dir(resolved))
		}
	}
}

func (s *scanner) enter(dir string) {
	resolved := s.watch(dir)
	if s.entered[resolved] {
		return // links can form a cycle
	}
	s.entered[resolved] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		s.files[dir] = nil
	}
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), ".") {
			s.visit(filepath.Join(dir, e.Name()), false)
		}
	}
}

// watch watches a folder and returns its real path.
func (s *scanner) watch(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	if !s.watched[dir] {
		s.watched[dir] = true
		if err := s.events.Add(dir); err != nil {
			s.log.Debug("cannot watch a folder, so it is only polled", "folder", dir, "error", err)
		}
	}
	return dir
}
