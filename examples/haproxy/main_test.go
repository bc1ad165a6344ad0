package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func folder(t *testing.T, manifests string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "site.yaml"), []byte(manifests), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestCommand(t *testing.T) {
	two := folder(t, edge+"---"+strings.Replace(strings.Split(edge, "---")[0], "edge", "other", 1))
	mirror := folder(t, edge+httpRoute("site", `rules: [{backendRefs: [{name: a, port: 80}], filters: [{type: RequestMirror, requestMirror: {backendRef: {name: b, port: 80}}}]}]`))
	for _, c := range []struct {
		args   []string
		status int
		says   string
	}{
		{nil, 2, "name the manifests"},
		{[]string{"-f", two, "--trusted-proxy", "10.0.0.0/8"}, 2, "does not support"},
		{[]string{"-f", filepath.Join(two, "missing")}, 1, "missing"},
		{[]string{"-f", two}, 1, "port 80 also belongs to default/edge"},
		{[]string{"-f", two, "--gateway", "default/none"}, 1, "found no Gateway"},
		{[]string{"-f", two, "--gateway", "default/other"}, 0, ""},
		{[]string{"-f", "shop.yaml"}, 0, ""},
		{[]string{"-f", mirror}, 0, "lacks the feature HTTPRouteRequestMirror"},
	} {
		var stderr strings.Builder
		out := filepath.Join(t.TempDir(), "out")
		if status := run(t.Context(), append(c.args, "-o", out), &stderr); status != c.status || !strings.Contains(stderr.String(), c.says) {
			t.Errorf("%q: status %d, want %d and %q in:\n%s", c.args, status, c.status, c.says, &stderr)
		}
		if _, err := os.Stat(filepath.Join(out, configFile)); (err == nil) != (c.status == 0) {
			t.Errorf("%q: the configuration: %v", c.args, err)
		}
	}
}

func TestServe(t *testing.T) {
	needHAProxy(t)
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) }))
	defer backend.Close()
	// The backend holds this port on 127.0.0.1, so no other test gets it.
	port := backend.Listener.Addr().(*net.TCPAddr).Port
	address := fmt.Sprint("127.0.0.2:", port)
	l, err := net.Listen("tcp", address)
	if err != nil {
		t.Skip("there is no second loopback address: ", err)
	}
	l.Close()
	dir := folder(t, strings.Replace(edge, "port: 80", fmt.Sprint("port: ", port), 1)+httpRoute("site", `rules: [{backendRefs: [{name: a, port: 80}]}]`)+fmt.Sprintf(`---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: a, labels: {kubernetes.io/service-name: a}},
 addressType: IPv4, ports: [{port: %d}], endpoints: [{addresses: [127.0.0.1]}]}`, port))

	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	var stderr strings.Builder
	status := make(chan int, 1)
	go func() {
		defer stop()
		status <- run(ctx, []string{"-f", dir, "--serve", "--listen", "127.0.0.2"}, &stderr)
	}()
	got := 0
	for client := (http.Client{Transport: &transport}); got == 0 && ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		if resp, err := client.Get("http://" + address); err == nil {
			got = resp.StatusCode
			resp.Body.Close()
		}
	}
	if stop(); <-status != 0 || got != http.StatusTeapot {
		t.Errorf("the response had the status %d, and the command said:\n%s", got, &stderr)
	}
}
