package main

import (
	"context"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestDemo sends the requests that the demo prints.
func TestDemo(t *testing.T) {
	var stdout, stderr buffer
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	status := make(chan int, 1)
	go func() { status <- run(ctx, []string{"--demo"}, &stdout, &stderr) }()
	eventually(t, "the guide", func() bool { return stdout.String() != "" || len(status) > 0 })

	want := []string{
		`^200 (stable|canary) got GET /$`,
		`^200 canary got GET /$`,
		`^200 canary got GET /$`,
		`^200 stable got GET /v2/items\?page=2$`,
		`^302http://127.0.0.1:\d+/cart$`,
		`^410 Version 1 is gone.$`,
		`^200 flaky got GET /flaky$`,
	}
	commands := regexp.MustCompile(`curl -i(?: -H '(.+): (.+)')? '(.+)'`).FindAllStringSubmatch(stdout.String(), -1)
	if len(commands) != len(want) {
		t.Fatalf("want %d commands in:\n%s%s", len(want), &stdout, &stderr)
	}
	for i, c := range commands {
		req, err := http.NewRequest(http.MethodGet, c[3], nil)
		must(t, err)
		if c[1] != "" {
			req.Header.Set(c[1], c[2])
		}
		reply, header := fetch(req)
		if got := reply + header.Get("Location"); !regexp.MustCompile(want[i]).MatchString(got) {
			t.Errorf("%s gives %q, want %s", c[0], got, want[i])
		}
	}

	cancel()
	if got := <-status; got != 0 {
		t.Errorf("exit status %d", got)
	}
	log := stderr.String()
	if !strings.Contains(log, "/flaky route=HTTPRoute/default/shop rule=5 backend=default/flaky:80") || strings.Contains(log, "WARN") || strings.Contains(log, "page=2") {
		t.Errorf("the log lacks a request, or holds a warning or a query:\n%s", log)
	}
	file := regexp.MustCompile(`Edit (.+) to see`).FindStringSubmatch(stdout.String())[1]
	if _, err := os.Stat(filepath.Dir(file)); err == nil {
		t.Errorf("%s is left behind", file)
	}
}

func TestCannotStart(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/broken.yaml", edge("HTTP", 0))
	write(t, dir+"/taken.yaml", edge("HTTP", listen(t).Addr().(*net.TCPAddr).Port))
	write(t, dir+"/keys", "short\n")
	for _, tt := range []struct {
		args   string
		status int
		says   string
	}{
		{"-h", 0, "-proxy-protocol CIDR"},
		{"", 2, "give either -f or --demo"},
		{"--demo -f DIR", 2, "give either -f or --demo"},
		{"--demo --address ::1", 2, "stays on loopback"},
		{"DIR", 2, "name manifests with -f"},
		{"-f -", 2, "standard input"},
		{"-f DIR --proxy-protocol balancer", 2, `"balancer"`},
		{"-f DIR/absent", 1, "absent"},
		{"-f DIR/broken.yaml", 1, "broken.yaml:9:"},
		{"-f DIR/taken.yaml", 1, "Gateway/default/edge"},
		{"-f DIR/taken.yaml --session-keys DIR/keys", 1, "at least 16"},
	} {
		args := strings.Fields(tt.args)
		for i := range args {
			args[i] = strings.Replace(args[i], "DIR", dir, 1)
		}
		var output buffer
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		if got := run(ctx, args, &output, &output); got != tt.status || !strings.Contains(output.String(), tt.says) {
			t.Errorf("%q exits %d, want %d and %q in:\n%s", tt.args, got, tt.status, tt.says, &output)
		}
		cancel()
	}
}

func TestServesOnlyTheNamedGateway(t *testing.T) {
	other := strings.Replace(edge("HTTP", 80, 81), "name: edge", "name: other", 1)
	r := start(t, edge("HTTP", 80)+other+saying("edge"), "--gateway", "default/edge")
	if on80, on81 := r.get(80), r.get(81); on80 != "200 edge" || on81 != "closed" {
		t.Errorf("port 80: %s; port 81: %s", on80, on81)
	}
}

func TestReplicasShareSessions(t *testing.T) {
	manifests := edge("HTTP", 80) +
		routeOf("HTTPRoute", "{sessionPersistence: {}, backendRefs: [{name: web, port: 80}]}") +
		service("web", serveHTTP(t, echo("one")), serveHTTP(t, echo("two")))
	keys := filepath.Join(t.TempDir(), "keys")
	write(t, keys, "a-key-of-sufficient-length\nan-older-key-that-is-as-long\n")
	first, second := start(t, manifests, "--session-keys", keys), start(t, manifests, "--session-keys", keys)

	req, _ := http.NewRequest(http.MethodGet, "http://"+first.address(80), nil)
	want, header := fetch(req)
	cookie, err := http.ParseSetCookie(header.Get("Set-Cookie"))
	must(t, err)
	req, _ = http.NewRequest(http.MethodGet, "http://"+second.address(80), nil)
	req.AddCookie(cookie)
	for range 20 {
		if got, header := fetch(req); got != want || header.Get("Set-Cookie") != "" {
			t.Fatalf("the other replica gives %q with %v, want %q", got, header, want)
		}
	}
}

func TestTwoGatewaysWantOnePort(t *testing.T) {
	other := strings.Replace(edge("HTTP", 80, 81), "name: edge", "name: other", 1)
	r := start(t, edge("HTTP", 80)+other+saying("edge"))
	if on80, on81 := r.get(80), r.get(81); on80 != "200 edge" || on81 != "404" {
		t.Errorf("port 80: %s; port 81: %s", on80, on81)
	}
	r.awaitLog("is taken by Gateway/default/edge")
}
