package main

import (
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// keepWriting changes a file in place until stop is called. It is never empty, so
// a test does not depend on where a busy machine pauses the writer.
func keepWriting(t *testing.T, path string) (stop func()) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	var done atomic.Bool
	var writer sync.WaitGroup
	writer.Go(func() {
		for !done.Load() {
			_, _ = file.WriteString("\n")
			time.Sleep(time.Millisecond)
		}
	})
	stop = func() { done.Store(true); writer.Wait(); file.Close() }
	t.Cleanup(stop)
	return stop
}

func TestRestlessFileKeepsItsLastWholeVersion(t *testing.T) {
	t.Parallel()
	for name, half := range map[string]string{"empty": "", "broken": "kind: [", "valid": saying("half")} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			write(t, dir+"/edge.yaml", edge("HTTP", 80))
			write(t, dir+"/routes.yaml", saying("old"))
			r := startOn(t, dir)

			stop := keepWriting(t, dir+"/routes.yaml")
			r.awaitLog(`until it rests" file=` + dir + "/routes.yaml")
			write(t, dir+"/routes.yaml", half)
			write(t, dir+"/edge.yaml", edge("HTTP", 80, 81))
			r.await(81, "200 old")

			stop()
			write(t, dir+"/routes.yaml", saying("new"))
			r.await(80, "200 new")
		})
	}
}

func TestObjectMovesOutOfAnUnfinishedFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir+"/a.yaml", edge("HTTP", 80)+saying("old"))
	w, err := newWatcher([]string{dir}, slog.New(slog.DiscardHandler))
	must(t, err)
	defer w.close()
	f := &folder{watcher: w}
	before, err := f.loadFirst(t.Context())
	must(t, err)

	write(t, dir+"/a.yaml", "")
	write(t, dir+"/b.yaml", edge("HTTP", 81))
	w.observe()
	delete(w.busy, dir+"/b.yaml")
	after, err := f.load()
	must(t, err)
	if len(after) != len(before) || after[0].Meta().Source.File != dir+"/b.yaml" {
		t.Errorf("%d objects became %d, the first from %s", len(before), len(after), after[0].Meta().Source.File)
	}
}
