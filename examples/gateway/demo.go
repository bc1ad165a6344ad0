package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const loopback = "127.0.0.1"

//go:embed demo.yaml
var demoManifests string

// demoRequests show off the rules of demo.yaml.
var demoRequests = []struct{ about, header, uri string }{
	{"nine in ten go to stable, the rest to canary", "", "/"},
	{"a cookie picks the canary", "Cookie: beta=1", "/"},
	{"so does a CEL condition", "X-User: ada@example.com", "/"},
	{"the prefix and the query are rewritten", "", "/api/items?debug=1&page=2"},
	{"a redirect", "", "/old/cart"},
	{"a direct response", "", "/v1"},
	{"two tries in three fail, and are retried", "", "/flaky"},
}

// serveDemo serves demo.yaml from a temporary folder, where it can be edited.
func serveDemo(ctx context.Context, c config, log *slog.Logger, stdout io.Writer) error {
	ports := make(map[string]string)
	for name, handler := range map[string]http.Handler{"stable": echo("stable"), "canary": echo("canary"), "flaky": flaky(echo("flaky"))} {
		l, port, err := listenOnFreePort()
		if err != nil {
			return err
		}
		server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
		go server.Serve(l) //nolint:errcheck // it ends with Close
		defer server.Close()
		ports[name] = port
	}
	l, port, err := listenOnFreePort()
	if err != nil {
		return err
	}
	l.Close() // the proxy opens it again
	ports["gateway"] = port

	dir, err := os.MkdirTemp("", "routekit-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "demo.yaml")
	if err := os.WriteFile(file, []byte(os.Expand(demoManifests, func(name string) string { return ports[name] })), 0o600); err != nil {
		return err
	}
	c.paths = []string{dir}
	return serve(ctx, c, log, func() { fmt.Fprint(stdout, demoGuide(net.JoinHostPort(loopback, port), file)) })
}

func demoGuide(address, file string) string {
	var b strings.Builder
	b.WriteString("\nThe gateway is up. In another terminal, try:\n\n")
	for _, r := range demoRequests {
		header := ""
		if r.header != "" {
			header = " -H '" + r.header + "'"
		}
		fmt.Fprintf(&b, "  # %s\n  curl -i%s 'http://%s%s'\n", r.about, header, address, r.uri)
	}
	fmt.Fprintf(&b, "\nEdit %s to see a reload. Ctrl-C stops.\n\n", file)
	return b.String()
}

func listenOnFreePort() (l net.Listener, port string, err error) {
	if l, err = net.Listen("tcp", net.JoinHostPort(loopback, "0")); err != nil {
		return nil, "", err
	}
	return l, strconv.Itoa(l.Addr().(*net.TCPAddr).Port), nil
}

// echo is a backend that says who it is and what it got.
func echo(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		fmt.Fprintf(w, "%s got %s %s\n", name, r.Method, r.RequestURI)
	}
}

// flaky lets every third request through to next.
func flaky(next http.Handler) http.HandlerFunc {
	var requests atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1)%3 != 0 {
			http.Error(w, "try again", http.StatusServiceUnavailable)
			return
		}
		next.ServeHTTP(w, r)
	}
}
