package main

import (
	"context"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime is how long files must rest before they are read. A file that is
// written in place is empty for a moment, and an empty file is a valid one.
const settleTime = 100 * time.Millisecond

// churnTime is how long files that keep being replaced can put off a reload.
const churnTime = time.Second

// A watcher tells when manifests have changed.
//
// Events only wake it. What counts is a comparison of the files themselves, so
// a write, a rename and a swapped symbolic link all look the same, and other
// files in the folder cause no reload.
type watcher struct {
	paths  []string
	events *fsnotify.Watcher
	log    *slog.Logger
	seen   listing
	torn   bool // seen changed while it was being read
}

func newWatcher(paths []string, log *slog.Logger) (*watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &watcher{paths: paths, events: events, log: log}
	w.seen = w.scan()
	return w, nil
}

func (w *watcher) close() { w.events.Close() }

// wait blocks until something may have happened: an event, a tick, or the end
// of ctx. Ticks cover file systems that send no events.
func (w *watcher) wait(ctx context.Context, tick <-chan time.Time) {
	select {
	case <-w.events.Events:
	case err := <-w.events.Errors:
		w.log.Warn("cannot watch manifests", "error", err)
	case <-tick:
	case <-ctx.Done():
	}
}

// changed waits for the files to rest, and reports whether they differ from
// those at the last call.
func (w *watcher) changed(ctx context.Context) bool {
	now, start := w.scan(), time.Now()
	for resting := false; !resting; {
		if !w.sleep(ctx) {
			return false
		}
		before := now
		now = w.scan()
		resting = now.equal(before) || time.Since(start) > churnTime && !now.beingWritten(before)
	}
	changed := w.torn || !now.equal(w.seen)
	w.seen, w.torn = now, false
	return changed
}

// sleep discards events for settleTime. It reports false if ctx ends first.
func (w *watcher) sleep(ctx context.Context) bool {
	for timer := time.After(settleTime); ; {
		select {
		case <-w.events.Events:
		case <-timer:
			return true
		case <-ctx.Done():
			return false
		}
	}
}

// moved reports whether the files have changed again since [watcher.changed].
// What was read in between may then mix two versions.
func (w *watcher) moved() bool {
	w.torn = !w.scan().equal(w.seen)
	return w.torn
}

// A listing holds the manifests by path. A nil value is one that cannot be read.
type listing map[string]fs.FileInfo

func (l listing) equal(other listing) bool { return maps.EqualFunc(l, other, unchanged) }

// beingWritten reports whether a file is new or was changed in place, so that it
// may not be whole. One that a rename has replaced is.
func (l listing) beingWritten(before listing) bool {
	for path, info := range l {
		old := before[path]
		if !unchanged(old, info) && (old == nil || info == nil || info.Size() == 0 || os.SameFile(old, info)) {
			return true
		}
	}
	return false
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
