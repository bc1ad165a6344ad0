package main

// These tests are about what the suite cannot show, since it takes several requests
// or a backend that misbehaves.

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

func TestSessionsKeepTheirServer(t *testing.T) {
	const both = `backendRefs: [{name: a, port: 80}, {name: b, port: 80}]`
	r := serve(t, export(t, httpRoute("site", `rules: [`+
		`{matches: [{path: {value: /cookie}}], sessionPersistence: {cookie: {name: shop}}, `+both+`},`+
		`{matches: [{path: {value: /header}}], sessionPersistence: {type: Header, header: {name: Token}}, `+both+`}]`)),
		func(w http.ResponseWriter, _ *http.Request) { w.Header().Del("Token") })

	for path, names := range map[string][2]string{"/cookie": {"Set-Cookie", "Cookie"}, "/header": {"Token", "Token"}} {
		first, _ := r.get(t, path)
		token, _, _ := strings.Cut(first.Header.Get(names[0]), ";")
		server, _, _ := strings.Cut(token, ".")
		afterItsEnd := map[string]bool{}
		for range 120 {
			resp, _ := r.get(t, path, names[1], token)
			if got, want := resp.Header.Get("Server"), first.Header.Get("Server"); got != want || resp.Header.Get(names[0]) != "" {
				t.Fatalf("%s with %q went from %s to %s, with the new token %q", path, token, want, got, resp.Header.Get(names[0]))
			}
			resp, _ = r.get(t, path, names[1], server+".1")
			afterItsEnd[resp.Header.Get("Server")] = true
		}
		if len(afterItsEnd) != 4 {
			t.Errorf("%s with a token that has ended reached only %v", path, afterItsEnd)
		}
	}
}

func TestRetriesAndTimeouts(t *testing.T) {
	var attempts atomic.Int32
	rule := func(path, policy string) string {
		return `{matches: [{path: {value: ` + path + `}}], backendRefs: [{name: a, port: 80}], ` + policy + `},`
	}
	r := serve(t, export(t, httpRoute("site", `rules: [`+
		rule("/retry", `retry: {codes: [503], attempts: 2}`)+rule("/other", `retry: {codes: [502], attempts: 2}`)+
		rule("/unknown", `retry: {codes: [507]}`)+rule("/backoff", `retry: {backoff: 1s}`)+
		rule("/slow", `timeouts: {request: 50ms}`)+`]`)),
		func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/slow" {
				<-r.Context().Done()
				return
			}
			attempts.Add(1)
			w.WriteHeader(http.StatusServiceUnavailable)
		})
	for path, want := range map[string][2]int{"/retry": {503, 3}, "/other": {503, 1}, "/unknown": {500, 0}, "/backoff": {500, 0}, "/slow": {504, 0}} {
		resp, _ := r.get(t, path)
		if got := [2]int{resp.StatusCode, int(attempts.Swap(0))}; got != want {
			t.Errorf("%s: status and attempts are %v, want %v", path, got, want)
		}
	}
}

// The pattern fails only after more backtracking than HAProxy's engine allows.
func TestGuardHoldsWhenTheEngineGivesUp(t *testing.T) {
	g := export(t, httpRoute("site", `rules: [{backendRefs: [{name: a, port: 80}]},`+
		`{matches: [{headers: [{name: V, type: RegularExpression, value: "(a|aa)+[bc]|a+!"}]}], filters: [{type: RequestRedirect, requestRedirect: {hostname: example.com}}]}]`))
	g.Ports[0].Listeners[0].Hosts[0].Rules[0].Guard = true
	r := serve(t, g, nil)
	for value, want := range map[string]int{"a": 200, "a!": 302, strings.Repeat("a", 60) + "!": 302} {
		if resp, _ := r.get(t, "/", "V", value); resp.StatusCode != want {
			t.Errorf("%s got %d, want %d", value, resp.StatusCode, want)
		}
	}
}

func TestUpgrades(t *testing.T) {
	r := serve(t, export(t, httpRoute("site", `rules: [{backendRefs: [{name: a, port: 80}]}]`)), func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Got", r.Header.Get("Connection")+r.Header.Get("Upgrade"))
	})
	for protocol, want := range map[string]string{"websocket": "upgradewebsocket", "h2c": "", "TLS/1.0": ""} {
		resp, _ := r.get(t, "/", "Connection", "keep-alive, Upgrade", "Upgrade", protocol, "Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA==")
		if got := strings.ToLower(resp.Header.Get("Got")); resp.StatusCode != http.StatusOK || got != want {
			t.Errorf("%s: status %d, and the backend got %q, want %q", protocol, resp.StatusCode, got, want)
		}
	}
}
