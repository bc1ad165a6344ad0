package main

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settleTime is how long files must rest before they are read. A file that is
	// written in place is empty for a moment, and an empty file is a valid one.
	settleTime = 100 * time.Millisecond

	// restlessScans is how many scans in a row must find a file changed before the
	// other files stop waiting for it.
	restlessScans = 3

	// churnTime is how long a restless or emptied file must rest, and the longest
	// that any file can put off a reload.
	churnTime = time.Second
)

// A watcher tells when manifests have changed, and which of them may not be whole.
//
// Events only wake it. What counts is a comparison of the files themselves, so
// a write, a rename and a swapped symbolic link all look the same, and other
// files in the folder cause no reload.
type watcher struct {
	paths  []string
	events *fsnotify.Watcher
	log    *slog.Logger

	latest   listing              // of the last scan
	busy     map[string]*busyFile // the files that have not come to rest
	reported listing              // when changed last said so
	reportAt time.Time
	again    bool // what was read after that is of no use
}

type busyFile struct {
	changes   int
	changedAt time.Time
	whole     bool // its last change was a rename
	logged    bool
}

func (f *busyFile) restless() bool { return f.changes >= restlessScans }

func newWatcher(paths []string, log *slog.Logger) (*watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &watcher{paths: paths, events: events, log: log, busy: map[string]*busyFile{}}
	w.latest = w.scan()
	w.reported = maps.Clone(w.latest)
	return w, nil
}

func (w *watcher) close() { w.events.Close() }

// wait blocks until something may have happened: an event, a tick, or the end
// of ctx. Ticks cover file systems that send no events.
func (w *watcher) wait(ctx context.Context, tick <-chan time.Time) {
	if len(w.busy) > 0 || w.again { // no event says that a file has come to rest
		return
	}
	select {
	case <-w.events.Events:
	case err := <-w.events.Errors:
		w.log.Warn("cannot watch manifests", "error", err)
	case <-tick:
	case <-ctx.Done():
	}
}

// changed waits for the files to rest, but not for restless ones. It reports
// whether there is something to load that there was not at the last call.
func (w *watcher) changed(ctx context.Context) bool {
	w.observe()
	for start, waiting := time.Now(), true; waiting; {
		if !w.sleep(ctx) {
			return false
		}
		w.observe()
		settling := slices.ContainsFunc(slices.Collect(maps.Values(w.busy)), func(f *busyFile) bool { return !f.restless() })
		waiting = settling && time.Since(start) < churnTime
	}
	changed := w.again || slices.ContainsFunc(w.latest.changedSince(w.reported), func(path string) bool {
		f := w.busy[path]
		return f == nil || f.whole && time.Since(w.reportAt) > churnTime
	})
	if changed {
		w.reported, w.reportAt, w.again = maps.Clone(w.latest), time.Now(), false
	}
	for path, f := range w.busy {
		if f.whole {
			continue
		}
		w.reported[path] = nil // so that it counts as changed once it rests
		if f.restless() && !f.logged {
			f.logged = true
			w.log.Warn("a file is being rewritten without pause, so it is not read until it rests", "file", path)
		}
	}
	return changed
}

// observe scans the files, and notes which are busy.
func (w *watcher) observe() {
	before, now := w.latest, time.Now()
	w.latest = w.scan()
	for _, path := range w.latest.changedSince(before) {
		f := w.busy[path]
		if f == nil {
			f = new(busyFile)
			w.busy[path] = f
		}
		f.changes++
		f.changedAt, f.whole = now, replaced(before[path], w.latest[path])
	}
	maps.DeleteFunc(w.busy, func(path string, f *busyFile) bool {
		if info := w.latest[path]; f.restless() || info != nil && info.Size() == 0 {
			return now.Sub(f.changedAt) > churnTime
		}
		return now.After(f.changedAt)
	})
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

// unfinished returns the files that were being written in place at the last call
// of [watcher.changed]. What is read from them may be any part of a version.
func (w *watcher) unfinished() (paths []string) {
	for path, f := range w.busy {
		if !f.whole {
			paths = append(paths, path)
		}
	}
	return paths
}

// moved reports whether a file that was at rest has changed since
// [watcher.changed]. What was read in between may then mix two versions.
func (w *watcher) moved() bool {
	w.again = slices.ContainsFunc(w.scan().changedSince(w.latest), func(path string) bool { return w.busy[path] == nil })
	return w.again
}
