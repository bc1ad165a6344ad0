package main

import (
	"bytes"
	"context"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/coder/websocket"
)

func TestWebSocket(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	backend := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Seen", r.URL.Path+" "+r.Header.Get("X-Tier"))
		conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"chat"}})
		if err != nil {
			return
		}
		conn.SetReadLimit(-1)
		for {
			kind, message, err := conn.Read(ctx)
			if err != nil || string(message) == "quit" || conn.Write(ctx, kind, message) != nil {
				conn.Close(websocket.StatusGoingAway, "bye")
				return
			}
		}
	})
	const timeout = time.Second
	rule := `{
    timeouts: {request: ` + timeout.String() + `},
    retry: {attempts: 1},
    filters: [
      {type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /ws}}},
      {type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: X-Tier, value: gold}]}},
      {type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: X-Via, value: edge}]}}],
    backendRefs: [{name: chat, port: 80}]}`
	file := filepath.Join(t.TempDir(), "all.yaml")
	write(t, file, edge("HTTP", 80)+routeOf("HTTPRoute", rule)+service("chat", backend))
	r := startOn(t, file)

	conn, resp, err := websocket.Dial(ctx, "ws://"+r.address(80)+"/room", &websocket.DialOptions{Subprotocols: []string{"chat"}})
	must(t, err)
	defer conn.CloseNow() //nolint:errcheck // it is closed already unless the test fails
	conn.SetReadLimit(-1)
	if got := resp.Header.Get("X-Seen") + " " + resp.Header.Get("X-Via") + " " + conn.Subprotocol(); got != "/ws/room gold edge chat" {
		t.Errorf("the handshake shows %q", got)
	}
	echoes := func(when string, kind websocket.MessageType, message []byte) {
		t.Helper()
		must(t, conn.Write(ctx, kind, message))
		if gotKind, got, err := conn.Read(ctx); err != nil || gotKind != kind || !bytes.Equal(got, message) {
			t.Fatalf("%s: %d bytes of %v came back, %v", when, len(got), gotKind, err)
		}
	}
	echoes("at first", websocket.MessageText, []byte("hello"))
	echoes("in bulk", websocket.MessageBinary, bytes.Repeat([]byte{0, 0xff}, 1<<20))

	time.Sleep(timeout)
	echoes("past the request timeout", websocket.MessageText, []byte("still here"))

	write(t, file, edge("HTTP", 80)+saying("gone"))
	r.await(80, "200 gone")
	echoes("after its route is gone", websocket.MessageText, []byte("and here"))

	must(t, conn.Write(ctx, websocket.MessageText, []byte("quit")))
	if _, _, err := conn.Read(ctx); websocket.CloseStatus(err) != websocket.StatusGoingAway {
		t.Errorf("the backend's close arrives as %v", err)
	}
}
