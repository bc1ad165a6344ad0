package proxy_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/routekit/routekit/route/proxy"
)

// readHead returns a message's first line and headers as they are spelled.
func readHead(in *bufio.Reader) (head string) {
	for !strings.HasSuffix(head, "\r\n\r\n") {
		line, err := in.ReadString('\n')
		if head += line; err != nil {
			return ""
		}
	}
	return head
}

// serveHeads starts a backend that sends the head of each request to heads.
func serveHeads(t *testing.T, heads chan<- string, response string) string {
	return serveTCP(t, func(conn net.Conn) {
		in := bufio.NewReader(conn)
		for head := readHead(in); head != ""; head = readHead(in) {
			heads <- head
			fmt.Fprint(conn, response)
		}
	})
}

func TestEmptyContentLengthIsKeptAndNeverInvented(t *testing.T) {
	r := newRig(t, proxy.Config{})
	heads := make(chan string, 2)
	r.service("web", "", serveHeads(t, heads, "HTTP/1.1 204 No Content\r\n\r\n"))
	r.loadRules("{retry: {}, filters: [{type: RequestMirror, requestMirror: {backendRef: {name: web, port: 80}}}], " + to("web") + "}")
	for _, method := range []string{"OPTIONS", "GET", "HEAD", "DELETE", "PROPFIND", "POST", "PUT", "PATCH"} {
		for want, line := range []string{"", "Content-Length: 0\r\n"} {
			r.raw(method+" / HTTP/1.1\r\nHost: a\r\n"+line+"\r\n").want(t, "204")
			for range 2 { // the backend's and the mirror's
				head := strings.ToLower(receive(t, heads))
				if strings.Count(head, "content-length") != want || !strings.Contains(head, strings.ToLower(line)) || strings.Contains(head, "transfer-encoding") {
					t.Errorf("%s with %q arrived as %q", method, line, head)
				}
			}
		}
	}
}

func TestEmptyRequestsToAnHTTP2Backend(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.service("web", "appProtocol: h2c", serveHTTP(t, echo))
	r.loadRules("{" + to("web") + "}")
	r.raw("POST / HTTP/1.1\r\nHost: a\r\n\r\n").want(t, "200 POST a /", "Got-Content-Length: ")
	r.raw("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 0\r\n\r\n").want(t, "200 POST a /", "Got-Content-Length: 0")
	for _, method := range []string{"GET", "OPTIONS"} {
		r.raw(method+" / HTTP/1.1\r\nHost: a\r\nContent-Length: 0\r\n\r\n").want(t, "200 "+method+" a /")
	}
}

func TestWebSocketHeadersHaveTheSpellingOfTheRFC(t *testing.T) {
	const lines = "Sec-WebSocket-Accept: a\r\nSec-WebSocket-Extensions: e\r\nSec-WebSocket-Key: k\r\nSec-WebSocket-Protocol: p\r\nSec-WebSocket-Version: 13\r\n"
	const upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\n"
	const edit = "{set: [{name: sec-websocket-protocol, value: p}]}"
	for _, start := range []string{"HTTP/1.1 101 Switching Protocols\r\n" + upgrade, "HTTP/1.1 426 Upgrade Required\r\nContent-Length: 0\r\n"} {
		r := newRig(t, proxy.Config{})
		heads := make(chan string, 1)
		r.service("web", "", serveHeads(t, heads, start+strings.ToLower(lines)+"\r\n"))
		r.loadRules("{filters: [{type: RequestHeaderModifier, requestHeaderModifier: " + edit + "}, {type: ResponseHeaderModifier, responseHeaderModifier: " + edit + "}], " + to("web") + "}")
		client := visit(t, r.addr("tcp", 80))
		fmt.Fprint(client, "GET / HTTP/1.1\r\nHost: a\r\n"+upgrade+lines+"\r\n")
		for _, head := range []string{receive(t, heads), readHead(client.in)} {
			if !strings.Contains(head, lines) || strings.Contains(head, "Websocket") {
				t.Errorf("got %q", head)
			}
		}
	}
}

func TestAppProtocolsOfHTTP2(t *testing.T) {
	for protocol, want := range map[string]string{
		"grpc": "2.0", "http2": "2.0", "h2c": "2.0", "HTTP2": "2.0", "kubernetes.io/h2c": "2.0",
		"http": "1.1", "grpc-web": "1.1", "example.com/h2c": "1.1",
	} {
		r := newRig(t, proxy.Config{})
		r.service("web", "appProtocol: "+protocol, serveHTTP(t, echo))
		r.loadRules("{" + to("web") + "}")
		if got := r.get("/").header.Get("Got-Proto"); got != "HTTP/"+want {
			t.Errorf("appProtocol %s: the backend got %q", protocol, got)
		}
	}
}

func TestRedirectWithAFragment(t *testing.T) {
	r := newRig(t, proxy.Config{})
	for path, want := range map[string]string{
		"/ui/#/home":    "/ui/?q=1#/home",
		"/ui?a=b#c":     "/ui?a=b#c",
		"/ui#/find?a=b": "/ui?q=1#/find?a=b",
		"/ui#":          "/ui?q=1#",
		"/ui#a b#é":     "/ui?q=1#a%20b%23%C3%A9",
		"/c%23":         "/c%23?q=1",
	} {
		r.loadRules(fmt.Sprintf("{filters: [{type: RequestRedirect, requestRedirect: {path: {type: ReplaceFullPath, replaceFullPath: %q}}}]}", path))
		r.get("/old?q=1").want(t, "302", "Location: http://shop.test"+want)
	}
}

// refuseUploads starts a backend that reads a little of a body, sends response and
// closes, which resets the connection.
func refuseUploads(t *testing.T, response string) string {
	return serveTCP(t, func(conn net.Conn) {
		in := bufio.NewReader(conn)
		readHead(in)
		_, _ = in.Discard(100 << 10)
		fmt.Fprint(conn, response)
	})
}

func TestAnswerDuringAnUpload(t *testing.T) {
	upload := make([]byte, 4<<20)
	long := strings.Repeat("x", 10<<10) // more than net/http reads with the headers
	for _, tt := range []struct{ response, want string }{
		{"HTTP/1.1 413 Too Large\r\nConnection: close\r\nContent-Length: 2\r\n\r\nno", "413 no"},
		{"HTTP/1.1 401 Who\r\nContent-Length: 0\r\n\r\n", "401"},
		{"HTTP/1.1 401 Who\r\nConnection: close\r\nContent-Length: 10240\r\n\r\n" + long, "401 " + long},
		{"HTTP/1.1 413 Too Large\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nno\r\n0\r\n\r\n", "413 no"},
		{"HTTP/1.0 413 Too Large\r\n\r\nno", "413 no"},
		{"", "503"},
	} {
		r := newRig(t, proxy.Config{})
		r.service("web", "", refuseUploads(t, tt.response))
		r.loadRules("{" + to("web") + "}")
		for i := range 16 {
			req := newRequest("POST", "http://shop.test/", bytes.NewReader(upload))
			if i%2 == 1 {
				req.ContentLength = -1
			}
			if i%4 >= 2 {
				read(r.h2cClient().Do(req)).want(t, tt.want)
				continue
			}
			// An http.Client would itself drop an answer when its write fails.
			client := visit(t, r.addr("tcp", 80))
			go func() { _ = req.Write(client) }()
			read(http.ReadResponse(client.in, nil)).want(t, tt.want)
			client.Close()
		}
	}
}

func TestAnswerDuringAnUploadToAnHTTP2Backend(t *testing.T) {
	upload := make([]byte, 4<<20)
	refuse := func(w http.ResponseWriter, req *http.Request) {
		_, _ = io.CopyN(io.Discard, req.Body, 100<<10)
		w.Header().Set("Connection", "close")
		http.Error(w, "no", http.StatusRequestEntityTooLarge)
	}
	r := newRig(t, proxy.Config{})
	r.service("web", "appProtocol: h2c", serveHTTP(t, refuse))
	r.loadRules("{" + to("web") + "}")
	for range 8 {
		read(r.h2cClient().Do(newRequest("POST", "http://shop.test/", bytes.NewReader(upload)))).want(t, "413 no")
	}
}

func TestRefusedUploadIsReadBeyondTheServersLimit(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.service("web", "", refuseUploads(t, "HTTP/1.1 413 Too Large\r\nConnection: close\r\nContent-Length: 2\r\n\r\nno"))
	r.loadRules("{" + to("web") + "}")
	// The proxy reads for a limited time, which a busy machine may not give it.
	eventually(t, "a client can send all before it reads", func() bool {
		client := visit(t, r.addr("tcp", 80))
		defer client.Close()
		if newRequest("POST", "http://shop.test/", io.LimitReader(zeros{}, 64<<20)).Write(client) != nil {
			return false
		}
		read(http.ReadResponse(client.in, nil)).want(t, "413 no")
		return true
	})
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}
