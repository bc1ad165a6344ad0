package proxy_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/routekit/routekit/route/proxy"
	"github.com/routekit/routekit/target"
)

type handlers map[string]http.HandlerFunc

// newHandlerRig has a Service without endpoints for each handler.
func newHandlerRig(t *testing.T, hs handlers) *rig {
	r := newRig(t, proxy.Config{BackendHandler: func(backend target.BackendRef) http.Handler {
		if h, ok := hs[backend.Name]; ok {
			return h
		}
		return nil
	}})
	for name := range hs {
		r.service(name, "")
	}
	return r
}

// The twin is the same handler behind a socket.
func TestAHandlerRespondsAsItWouldBehindASocket(t *testing.T) {
	for name, h := range (handlers{
		"echo":    echo,
		"nothing": func(http.ResponseWriter, *http.Request) {},
		"html":    say("<html>short"),
		"long":    say(strings.Repeat("long ", 100_000)),
		"flushed": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "a")
			w.(http.Flusher).Flush()
			w.Header().Set("Too-Late", "1")
			fmt.Fprint(w, "b")
		},
		"no content": func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusNoContent)
			fmt.Fprint(w, "dropped")
		},
		"early hints": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Link", "</a.css>")
			w.WriteHeader(http.StatusEarlyHints)
			w.WriteHeader(http.StatusAccepted)
		},
		"trailers": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Trailer", "Sum")
			fmt.Fprint(w, "body")
			w.Header().Set("Sum", "1")
			w.Header().Set(http.TrailerPrefix+"Late", "2")
		},
		"past its length": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "2")
			fmt.Fprint(w, "ab")
			fmt.Fprint(w, "c")
		},
		"abort": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"abort later": func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, strings.Repeat("a", 10_000))
			if r.Method != http.MethodHead {
				w.(http.Flusher).Flush()
				panic(http.ErrAbortHandler)
			}
		},
	}) {
		t.Run(name, func(t *testing.T) {
			const rule = `filters: [{type: URLRewrite, urlRewrite: {hostname: inner.test}},
				{type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: Edited, value: "1"}]}}], `
			local, remote := newHandlerRig(t, handlers{"web": h}), newRig(t, proxy.Config{})
			remote.backend("web", h)
			local.loadRules("{" + rule + to("web") + "}")
			remote.loadRules("{" + rule + to("web") + "}")
			for method, body := range map[string]string{"GET": "", "HEAD": "", "POST": "hello"} {
				ask := func(r *rig) reply {
					got := read(r.client.Do(newRequest(method, "http://shop.test/a%2Fb/../c?x=%zz", strings.NewReader(body), "X-A: 1")))
					if got.header.Del("Date"); strings.HasPrefix(got.text, "error") {
						got.text = "error"
					}
					return got
				}
				if got, want := ask(local), ask(remote); !reflect.DeepEqual(got, want) {
					t.Errorf("%s:\ngot  %.300v\nwant %.300v", method, got, want)
				}
			}
		})
	}
}

func TestAHandlerSeesItsClient(t *testing.T) {
	type key struct{}
	r := newHandlerRig(t, handlers{"web": func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, r.Context().Value(key{}), r.RemoteAddr, r.TLS != nil, r.URL, httptrace.ContextClientTrace(r.Context()) != nil)
	}})
	r.loadRules("{retry: {}, " + to("web") + "}")
	w := httptest.NewRecorder()
	ctx := context.WithValue(t.Context(), key{}, "alice")
	r.Handler("default", "edge", 80).ServeHTTP(w, httptest.NewRequestWithContext(ctx, "GET", "http://shop.test/a?b", nil))
	if got, want := w.Body.String(), "alice 192.0.2.1:1234 false /a?b false\n"; got != want {
		t.Errorf("got %q; want %q", got, want)
	}
}

func TestAHandlerStreamsBothWays(t *testing.T) {
	ended := make(chan struct{})
	r := newHandlerRig(t, handlers{"web": func(w http.ResponseWriter, r *http.Request) {
		defer close(ended)
		for lines := bufio.NewScanner(r.Body); lines.Scan(); {
			fmt.Fprintln(w, strings.ToUpper(lines.Text()))
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	}})
	r.loadRules("{" + to("web") + "}")
	body, upload := io.Pipe()
	go fmt.Fprintln(upload, "one")
	resp, err := r.h2cClient().Do(newRequest("POST", "http://shop.test/", body))
	if err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewReader(resp.Body)
	first, _ := lines.ReadString('\n')
	fmt.Fprintln(upload, "two")
	if second, _ := lines.ReadString('\n'); first+second != "ONE\nTWO\n" {
		t.Errorf("got %q and %q", first, second)
	}
	upload.Close()
	resp.Body.Close()
	receive(t, ended)
}

func TestAHandlerIsRetriedAndTimedOut(t *testing.T) {
	var calls atomic.Int32
	stuck := make(chan struct{})
	r := newHandlerRig(t, handlers{
		"flaky": func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Add("X-Seen", "1"); calls.Add(1) < 3 {
				_, _ = io.Copy(io.Discard, r.Body)
				http.Error(w, strings.Repeat("not yet", 1000), http.StatusBadGateway)
				return
			}
			echo(w, r)
		},
		"deaf":   func(http.ResponseWriter, *http.Request) { <-stuck },
		"broken": func(http.ResponseWriter, *http.Request) { panic("bug") },
	})
	defer close(stuck)
	r.service("flaky", "", deadAddress(t)) // the handler takes the place of any endpoint
	r.loadRules("{retry: {codes: [502], attempts: 2, backoff: 1ms}, " + to("flaky") + "}")
	r.post("/", "hello").want(t, "200 POST shop.test / hello", "Got-X-Seen: 1")
	if e := receive(t, r.events); e.Attempts != 3 || e.Endpoint != "in-process" {
		t.Errorf("got %d attempts at %q", e.Attempts, e.Endpoint)
	}
	r.loadRules("{timeouts: {request: 20ms}, " + to("deaf") + "}")
	r.get("/").want(t, "504")
	r.loadRules("{" + to("broken") + "}")
	r.get("/").want(t, "503")
}

func TestHandlersAsMirrorAndAuthServer(t *testing.T) {
	copies := make(chan string, 1)
	r := newHandlerRig(t, handlers{
		"shadow": func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			copies <- string(body)
		},
		"auth": func(w http.ResponseWriter, r *http.Request) {
			if w.Header().Set("X-User", "alice"); r.Header.Get("Authorization") != "yes" {
				http.Error(w, "no", http.StatusUnauthorized)
			}
		},
	})
	r.backend("web", echo) // behind a socket
	r.loadRules(`{filters: [{type: RequestMirror, requestMirror: {backendRef: {name: shadow, port: 80}}},
		{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {allowedResponseHeaders: [X-User]}}}], ` + to("web") + "}")
	r.get("/").want(t, "401 no")
	r.post("/", "hello", "Authorization: yes").want(t, "200 POST shop.test / hello", "Got-X-User: alice")
	if got := receive(t, copies); got != "hello" {
		t.Errorf("the mirror got %q", got)
	}
}

func TestAHandlerUpgrades(t *testing.T) {
	const switched = "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: shout\r\n\r\n"
	r := newHandlerRig(t, handlers{"web": func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/header" {
			w.Header()["Connection"], w.Header()["Upgrade"] = []string{"Upgrade"}, []string{"shout"}
			w.WriteHeader(http.StatusSwitchingProtocols)
		}
		conn, buffered, err := http.NewResponseController(w).Hijack()
		if err != nil {
			http.Error(w, "not an upgrade", http.StatusBadRequest)
			return
		}
		defer conn.Close()
		if r.URL.Path == "/hand" {
			fmt.Fprint(conn, switched)
		}
		line, _ := buffered.ReadString('\n')
		if r.Context().Err() == nil { // the rule's timeout no longer governs it
			fmt.Fprint(conn, strings.ToUpper(line))
		}
	}})
	r.loadRules("{timeouts: {request: 1h}, " + to("web") + "}")
	r.get("/").want(t, "400 not an upgrade")
	for _, path := range []string{"/header", "/hand"} {
		conn := dial(t, "tcp", r.addr("tcp", 80))
		fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: shop.test\r\nConnection: Upgrade\r\nUpgrade: shout\r\n\r\nhello\n", path)
		if got, _ := io.ReadAll(conn); string(got) != switched+"HELLO\n" {
			t.Errorf("%s: got %q", path, got)
		}
		conn.Close()
	}
}

func TestASessionKeepsItsHandler(t *testing.T) {
	r := newHandlerRig(t, handlers{"a": say("a"), "b": say("b")})
	r.loadRules("{sessionPersistence: {sessionName: s}, backendRefs: [{name: a, port: 80}, {name: b, port: 80}]}")
	first := r.get("/")
	cookie, _, _ := strings.Cut(first.header.Get("Set-Cookie"), ";")
	for range 20 {
		r.get("/", "Cookie: "+cookie).want(t, first.text, "Set-Cookie: ")
	}
}
