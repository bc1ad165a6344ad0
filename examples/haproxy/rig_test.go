package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/dataplane"
)

// needHAProxy skips a test without HAProxy, unless the run is meant to have it.
func needHAProxy(t testing.TB) {
	if _, err := haproxy(t.Context(), ""); err != nil && os.Getenv("ROUTEKIT_REQUIRE_TOOLS") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

type gatewayPort struct {
	gateway string // namespace/name
	port    int
}

// A rig is a running HAProxy. It inherits a socket on loopback for each port, so no
// other test can take one in between.
type rig struct {
	addresses map[gatewayPort]string
	ready     string // the address of a frontend that is no part of the translation
	cmd       *exec.Cmd
	output    bytes.Buffer
}

func exportAll(objects []api.Object) (gateways []*dataplane.Gateway) {
	for _, g := range route.Compile(objects, withinHAProxy).Gateways() {
		gateways = append(gateways, dataplane.Export(g))
	}
	return gateways
}

func startRig(dir string, gateways []*dataplane.Gateway, ready func(*dataplane.Backend) []string) (*rig, error) {
	cmd, err := haproxy(context.Background(), dir)
	if err != nil {
		return nil, err
	}
	r := &rig{addresses: map[gatewayPort]string{}, cmd: cmd}
	closeCopies := func() {
		for _, f := range cmd.ExtraFiles {
			f.Close()
		}
	}
	defer closeCopies()
	listen := func() (bind, address string, err error) {
		l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return "", "", err
		}
		defer l.Close()
		f, err := l.File()
		cmd.ExtraFiles = append(cmd.ExtraFiles, f)
		return fmt.Sprint("fd@", 2+len(cmd.ExtraFiles)), l.Addr().String(), err
	}

	t := newTranslator(ready)
	for _, g := range gateways {
		err := t.add(g, func(port int) (bind string, err error) {
			bind, r.addresses[gatewayPort{g.Namespace + "/" + g.Name, port}], err = listen()
			return bind, err
		})
		if err != nil {
			return nil, err
		}
	}
	var bind string
	if bind, r.ready, err = listen(); err != nil {
		return nil, err
	}
	extra := "global\n nbthread 1\n fd-hard-limit 20000\nfrontend ready from receive\n bind " + bind + "\n http-request return status 200\n"
	if err := errors.Join(t.write(dir), os.WriteFile(filepath.Join(dir, "rig.cfg"), []byte(extra), 0o600)); err != nil {
		return nil, err
	}
	cmd.Args = append(cmd.Args, "-f", "rig.cfg", "-dW") // a warning is an error
	cmd.Env = append(os.Environ(), "SECRET=from-the-environment")
	cmd.Stdout, cmd.Stderr = &r.output, &r.output
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	closeCopies()
	return r, r.check()
}

// check waits until HAProxy answers. One that has died must not pass for one that refuses.
func (r *rig) check() error {
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: time.Minute}
	resp, err := client.Get("http://" + r.ready)
	if err != nil {
		r.stop()
		return fmt.Errorf("HAProxy is not running: %w\n%s", err, &r.output)
	}
	return resp.Body.Close()
}

func (r *rig) stop() {
	if r != nil && r.cmd.ProcessState == nil {
		_ = r.cmd.Process.Kill()
		_ = r.cmd.Wait()
	}
}

const edge = `
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
---
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: b}, spec: {ports: [{port: 80}]}}
`

// httpRoute returns a manifest, whose spec has these fields after its parentRefs.
func httpRoute(name, fields string) string {
	return "---\n{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: " + name + "}, spec: {parentRefs: [{name: edge}], " + fields + "}}\n"
}

// export returns the Gateway edge with some routes, whose only fault may be what HAProxy lacks.
func export(t testing.TB, routes string) *dataplane.Gateway {
	t.Helper()
	objects, err := route.Parse("test.yaml", []byte(edge+routes))
	if err != nil {
		t.Fatal(err)
	}
	table := route.Compile(objects, withinHAProxy)
	for _, problem := range table.Problems() {
		if problem.Severity == api.SeverityError && !strings.Contains(problem.Message, "lacks the feature") {
			t.Fatal(problem.String())
		}
	}
	return dataplane.Export(table.Gateways()[0])
}

// serve runs HAProxy for a Gateway, with two servers for each backend. Their responses
// have the request's headers, and more that name the server and repeat the target.
func serve(t testing.TB, g *dataplane.Gateway, handler http.HandlerFunc) *rig {
	t.Helper()
	needHAProxy(t)
	addresses := map[string][]string{}
	for _, b := range g.Backends {
		for i := range 2 {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				maps.Copy(w.Header(), r.Header)
				w.Header().Set("Server", fmt.Sprint(b.Ref.Name, i))
				if w.Header().Set("Target", r.RequestURI); handler != nil {
					handler(w, r)
				}
			}))
			t.Cleanup(server.Close)
			addresses[b.Name] = append(addresses[b.Name], server.Listener.Addr().String())
		}
	}
	r, err := startRig(t.TempDir(), []*dataplane.Gateway{g}, func(b *dataplane.Backend) []string { return addresses[b.Name] })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.stop)
	return r
}

// get sends a request to edge, with headers as names and values, and follows no redirect.
func (r *rig) get(t testing.TB, target string, headers ...string) (*http.Response, string) {
	t.Helper()
	req, err := http.NewRequest(http.MethodGet, "http://"+r.addresses[gatewayPort{"default/edge", 80}]+target, nil)
	if err != nil {
		t.Fatal(err)
	}
	for pair := range slices.Chunk(headers, 2) {
		req.Header.Add(pair[0], pair[1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := transport.RoundTrip(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return resp, string(body)
}

var transport http.Transport
