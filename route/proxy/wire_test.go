package proxy_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/proxy"
)

// serveRaw starts a backend that sends text as soon as it has a request's
// headers, and then stays silent.
func serveRaw(t *testing.T, text string) string {
	return serveTCP(t, func(conn net.Conn) {
		if _, err := http.ReadRequest(bufio.NewReader(conn)); err == nil {
			fmt.Fprint(conn, text)
			_, _ = io.Copy(io.Discard, conn)
		}
	})
}

func TestOddResponses(t *testing.T) {
	for sent, want := range map[string]string{
		"HTTP/1.1 099 Low\r\nContent-Length: 0\r\n\r\n":                       "503",
		"HTTP/1.1 101 Unasked\r\nConnection: Upgrade\r\nUpgrade: x\r\n\r\n":   "503",
		"HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab": "503",
		"SSH-2.0-server\r\n\r\n":                          "503",
		"HTTP/1.1 799 High\r\nContent-Length: 1\r\n\r\na": "799 a",
		"HTTP/1.1 304 Same\r\nContent-Length: 9\r\n\r\n":  "304",
	} {
		r := newRig(t, proxy.Config{})
		r.service("web", "", serveRaw(t, sent))
		r.loadRules("{" + to("web") + "}")
		r.get("/").want(t, want)
	}
}

func TestInterimResponses(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.service("web", "", serveRaw(t, "HTTP/1.1 100 Continue\r\n\r\n"+
		"HTTP/1.1 103 Early Hints\r\nLink: </app.css>\r\nX-Secret: 1\r\n\r\n"+
		"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"))
	r.loadRules("{filters: [{type: ResponseHeaderModifier, responseHeaderModifier: {remove: [X-Secret]}}], " + to("web") + "}")

	conn := dial(t, "tcp", r.addr("tcp", 80))
	in := bufio.NewReader(conn)
	fmt.Fprint(conn, "GET / HTTP/1.1\r\nHost: a\r\n\r\n")
	read(http.ReadResponse(in, nil)).want(t, "103", "Link: </app.css>", "X-Secret: ")
	read(http.ReadResponse(in, nil)).want(t, "200", "Link: ")

	r.raw("GET / HTTP/1.0\r\n\r\n").want(t, "200")
}

func TestPartOfABodyIsNotHeldBack(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.service("web", "", serveRaw(t, "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nstart"))
	r.loadRules("{" + to("web") + "}")
	for _, client := range []*http.Client{r.client, r.h2cClient()} {
		resp, err := client.Get("http://shop.test/")
		if err != nil {
			t.Fatal(err)
		}
		wantRead(t, resp.Body, "start")
		resp.Body.Close()
	}
}

func TestTrailers(t *testing.T) {
	report := func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		text := fmt.Sprint(string(body), " ", req.Trailer)
		if req.ProtoMajor == 2 {
			w.Header().Set("Content-Length", fmt.Sprint(len(text)))
		}
		w.Header().Set("Trailer", "X-Done")
		fmt.Fprint(w, text)
		w.Header().Set("X-Done", "yes")
	}
	for _, backend := range []string{"", "appProtocol: kubernetes.io/h2c"} {
		for _, major := range []int{1, 2} {
			r := newRig(t, proxy.Config{})
			r.service("web", backend, serveHTTP(t, failing(1, report)))
			r.loadRules("{retry: {codes: [500], backoff: 0s}, filters: [{type: RequestHeaderModifier, requestHeaderModifier: {remove: [X-User]}}], " + to("web") + "}")
			req := newRequest("POST", "http://shop.test/", strings.NewReader("body"))
			req.Trailer = http.Header{"X-Sum": {"4"}, "X-User": {"root"}, "X_user": {"root"}, "X-Real-Ip": {"192.0.2.1"}, "Authorization": {"root"}}
			if major == 1 {
				req.ContentLength = -1
			} else {
				r.client = r.h2cClient()
				delete(req.Trailer, "Authorization") // the server would reset the stream
			}
			got := read(r.client.Do(req))
			if got.text != "200 body map[X-Sum:[4]]" || got.trailer.Get("X-Done") != "yes" {
				t.Errorf("HTTP/%d to a backend with %q: got %q, then %v", major, backend, got.text, got.trailer)
			}
		}
	}
}

func TestLongRequests(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("web", echo)
	r.loadRules(`{matches: [{cookies: [{name: last, value: "1"}], queryParams: [{name: last, value: "1"}]}],
		filters: [{type: QueryParamModifier, queryParamModifier: {remove: [d]}}], ` + to("web") + "}")
	const n = 30_000
	cookies := "Cookie: " + strings.Repeat("a=1; ", n) + "last=1"
	r.get(strings.Repeat("/a/b/..", n)+"?"+strings.Repeat("d=1&k&", n)+"last=1", cookies).
		want(t, "200 GET shop.test "+strings.Repeat("/a", n)+"/?"+strings.Repeat("k&", n)+"last=1")
	if got := r.raw("GET /" + strings.Repeat("a", 1<<20+8<<10) + " HTTP/1.1\r\nHost: a\r\n\r\n"); !strings.HasPrefix(got.text, "431") {
		t.Errorf("a request line over the limit gave %.80q", got.text)
	}
}

func TestRedirectKeepsTextAsText(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.options = []route.Option{route.KeepSlashes()}
	r.loadRules("{" + at("/old") + ", filters: [{type: RequestRedirect, requestRedirect: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /}}}]}")
	for sent, want := range map[string]string{
		"/old//other.test":             "/other.test",
		`/old/\other.test`:             "/%5Cother.test",
		"/old/%0d%0aSet-Cookie:a?%0d":  "/%0D%0ASet-Cookie:a?%0d",
		"/old/a%2Fb%3Fc?x=1;y=%zz#top": "/a%2Fb%3Fc?x=1;y=%zz%23top",
	} {
		r.raw("GET "+sent+" HTTP/1.1\r\nHost: shop.test\r\n\r\n").want(t, "302", "Location: http://shop.test"+want, "Set-Cookie: ")
	}
}
