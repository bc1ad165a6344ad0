package proxy

import "net/http"

// A relayWriter is an exchange as the ResponseWriter for a backend's responses.
type relayWriter exchange

func (w *relayWriter) Header() http.Header         { return w.w.Header() }
func (w *relayWriter) Unwrap() http.ResponseWriter { return w.w }

func (w *relayWriter) WriteHeader(status int) {
	x := (*exchange)(w)
	if status < http.StatusOK {
		if !x.wantsInterim(status) {
			return
		}
		for _, e := range x.Decision.ResponseEdits { // or they would leak what a filter hides
			delete(w.Header(), e.Name)
		}
	}
	spellWebSocket(w.Header())
	w.w.WriteHeader(status)
}

// wantsInterim reports whether a backend's 1xx response goes to the client.
// The server sends its own 100 when the body is first read, from a goroutine
// that no other response may run into.
func (x *exchange) wantsInterim(status int) bool {
	awaitsContinue := x.uploading() && x.r.Header["Expect"] != nil
	return status != http.StatusContinue && !awaitsContinue && x.r.ProtoAtLeast(1, 1)
}

// Write holds nothing back while more is to come. ReverseProxy sees to that
// only for a body of unknown length.
func (w *relayWriter) Write(p []byte) (int, error) {
	n, err := w.w.Write(p)
	if w.Sent += int64(n); err == nil && w.Sent < w.response.resp.ContentLength {
		_ = http.NewResponseController(w.w).Flush() // a failure shows at the next Write
	}
	if err != nil && w.Err == nil {
		w.Err = err
	}
	return n, err
}
