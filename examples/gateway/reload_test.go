package main

import (
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// swapLink points link at target in one step.
func swapLink(t *testing.T, target, link string) {
	next := filepath.Join(filepath.Dir(link), ".next")
	must(t, os.Symlink(target, next), os.Rename(next, link))
}

// Each way publishes three versions, since a watch can be lost on the first change.
func TestReload(t *testing.T) {
	replace := func(t *testing.T, root string, _ int, text string) {
		write(t, root+"/conf/.tmp", text)
		must(t, os.Rename(root+"/conf/.tmp", root+"/conf/all.yaml"))
	}
	for _, tt := range []struct {
		name, path string
		publish    func(t *testing.T, root string, version int, text string)
	}{
		{"write in place", "conf", func(t *testing.T, root string, _ int, text string) { write(t, root+"/conf/all.yaml", text) }},
		{"rename in a folder", "conf", replace},
		{"rename over a named file", "conf/all.yaml", replace},
		{"new subfolder", "conf", func(t *testing.T, root string, version int, text string) {
			write(t, fmt.Sprintf("%s/conf/v%d/deep/all.yml", root, version), text)
			must(t, os.RemoveAll(fmt.Sprintf("%s/conf/v%d", root, version-1)))
		}},
		{"ConfigMap volume", "conf", func(t *testing.T, root string, version int, text string) {
			write(t, fmt.Sprintf("%s/conf/..v%d/all.yaml", root, version), text)
			swapLink(t, fmt.Sprint("..v", version), root+"/conf/..data")
			must(t, os.RemoveAll(fmt.Sprintf("%s/conf/..v%d", root, version-1)))
			if version == 0 {
				must(t, os.Symlink("..data/all.yaml", root+"/conf/all.yaml"))
			}
		}},
		{"swapped link to the folder", "conf", func(t *testing.T, root string, version int, text string) {
			write(t, fmt.Sprintf("%s/releases/%d/all.yaml", root, version), text)
			swapLink(t, fmt.Sprint("releases/", version), root+"/conf")
		}},
		{"write to a linked file", "conf", func(t *testing.T, root string, version int, text string) {
			write(t, root+"/elsewhere/routes", text)
			if version == 0 {
				must(t, os.Mkdir(root+"/conf", 0o700), os.Symlink("../elsewhere/routes", root+"/conf/all.yaml"), os.Symlink(".", root+"/conf/loop"))
			}
		}},
		{"folder removed and made again", "conf", func(t *testing.T, root string, _ int, text string) {
			write(t, root+"/next/all.yaml", text)
			must(t, os.RemoveAll(root+"/conf"), os.Rename(root+"/next", root+"/conf"))
		}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			tt.publish(t, root, 0, edge("HTTP", 80)+saying("v0"))
			r := startOn(t, filepath.Join(root, tt.path))
			for version := 1; version <= 3; version++ {
				tt.publish(t, root, version, edge("HTTP", 80)+saying(fmt.Sprint("v", version)))
				r.await(80, fmt.Sprint("200 v", version))
			}
		})
	}
}

func TestPollingFindsAChangeWithoutAnEvent(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	write(t, root+"/a/conf/all.yaml", edge("HTTP", 80)+saying("old"))
	write(t, root+"/b/conf/all.yaml", edge("HTTP", 80)+saying("new"))
	swapLink(t, "a", root+"/current")
	r := startOn(t, root+"/current/conf", "--poll", "10ms")
	swapLink(t, "b", root+"/current") // above every watched folder
	r.await(80, "200 new")
}

// Otherwise a log file beside the manifests would reload them for ever.
func TestOtherFilesAreNoChange(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir+"/all.yaml", "")
	w, err := newWatcher([]string{dir}, slog.New(slog.DiscardHandler))
	must(t, err)
	defer w.close()
	write(t, dir+"/gateway.log", "loaded")
	write(t, dir+"/.all.yaml", "an editor's copy")
	if w.changed(t.Context()) || w.moved() {
		t.Error("other files count as a change")
	}
	write(t, dir+"/all.yaml", "# edited")
	if !w.moved() || !w.changed(t.Context()) {
		t.Error("an edit does not count as a change")
	}
}

func TestBrokenFilesKeepTheOldTable(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir+"/all.yaml", edge("HTTP", 80)+saying("old"))
	r := startOn(t, dir)

	write(t, dir+"/broken.yaml", routeOf("GRPCRoute", "{backendRef: []}"))
	write(t, dir+"/all.yaml", edge("HTTP", 80)+saying("new"))
	r.awaitLog(`msg="keeping the old table" error="` + dir + "/broken.yaml:8:")
	if got := r.get(80); got != "200 old" {
		t.Errorf("with a broken file: %s", got)
	}

	must(t, os.Remove(dir+"/broken.yaml"))
	r.await(80, "200 new")
}

func TestPortsFollowTheListeners(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "all.yaml")
	write(t, file, edge("HTTP", 80, 81)+saying("hi"))
	r := startOn(t, file, "--poll", "10ms")
	kept := r.address(80)

	r.take("83")
	write(t, file, edge("HTTP", 80, 82, 83)+saying("hi"))
	r.awaitLog("the port is taken")
	r.await(82, "200 hi")
	if r.address(80) != kept || r.address(81) != "" {
		t.Errorf("port 80 went from %s to %s, and 81 is at %q", kept, r.address(80), r.address(81))
	}

	r.take("")
	r.await(83, "200 hi")
}

func TestReloadsDropNoRequest(t *testing.T) {
	t.Parallel()
	// Each version has another Service, and the one slice moves to it.
	version := func(i int) string {
		name := fmt.Sprint("web", i)
		backend := regexp.MustCompile(name+`-\d+`).ReplaceAllString(service(name, serveHTTP(t, echo(name))), "slice")
		return edge("HTTP", 80) + routeOf("HTTPRoute", "{backendRefs: [{name: "+name+", port: 80}]}") + backend
	}
	versions := []string{version(0), version(1), version(2), version(3)}
	file := filepath.Join(t.TempDir(), "all.yaml")
	write(t, file, versions[0])
	r := startOn(t, file)

	var done atomic.Bool
	var load sync.WaitGroup
	defer load.Wait()
	defer done.Store(true)
	load.Go(func() {
		for !done.Load() {
			if got := r.get(80); !strings.HasPrefix(got, "200 ") {
				t.Errorf("during a reload: %s", got)
				return
			}
		}
	})
	for i := 1; i < len(versions); i++ {
		write(t, file+".tmp", versions[i])
		must(t, os.Rename(file+".tmp", file))
		r.await(80, fmt.Sprint("200 web", i))
	}
}

func TestFilesThatNeverRestAreLoaded(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir+"/all.yaml", edge("HTTP", 80)+saying("old"))
	r := startOn(t, dir)
	eventually(t, "a reload", func() bool {
		write(t, dir+"/.next", edge("HTTP", 80)+saying("new"))
		must(t, os.Rename(dir+"/.next", dir+"/all.yaml"))
		time.Sleep(settleTime / 4)
		return r.get(80) == "200 new"
	})
}

func TestRemovedEndpointsGetNoTraffic(t *testing.T) {
	t.Parallel()
	routes := edge("HTTP", 80) + routeOf("HTTPRoute", "{backendRefs: [{name: web, port: 80}]}")
	file := filepath.Join(t.TempDir(), "all.yaml")
	write(t, file, routes+service("web", serveHTTP(t, echo("web"))))
	r := startOn(t, file)
	r.await(80, "200 web")
	write(t, file, routes+service("web"))
	r.await(80, "503")
}

func TestShutdownDrains(t *testing.T) {
	t.Parallel()
	arrived, release := make(chan struct{}), make(chan struct{})
	slow := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		close(arrived)
		<-release
		echo("slow")(w, r)
	})
	r := start(t, edge("HTTP", 80)+routeOf("HTTPRoute", "{backendRefs: [{name: web, port: 80}]}")+service("web", slow))
	reply := make(chan string)
	go func() { reply <- r.get(80) }()
	<-arrived
	go r.stop()
	eventually(t, "the port to close", func() bool { return r.address(80) == "" })
	close(release)
	if got := <-reply; got != "200 slow got GET /" {
		t.Error(got)
	}
}
