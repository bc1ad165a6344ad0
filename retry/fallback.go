package retry

import (
	"bytes"
	"io"
	"net/http"
)

// maxReadAhead is how much of a fallback's body is held in memory. The rest
// waits on its connection.
const maxReadAhead = 64 << 10

// A fallback is a response that was retried, and is kept in case no later
// attempt gets one. Its body is read in the background, which frees the
// connection for reuse, and lets no backend stall the retry.
type fallback struct {
	attempt
	head []byte
	read chan struct{} // closed once head and err are set
}

func newFallback(a attempt) *fallback {
	f := &fallback{attempt: a, read: make(chan struct{})}
	go func() {
		defer close(f.read)
		f.head, f.err = io.ReadAll(io.LimitReader(f.resp.Body, maxReadAhead))
	}()
	return f
}

// response gives up f for its response. That is nil if f is, or if the body is
// known not to arrive whole.
func (f *fallback) response() *http.Response {
	if f == nil {
		return nil
	}
	<-f.read
	body := io.Reader(bytes.NewReader(f.head))
	if len(f.head) == maxReadAhead {
		body = io.MultiReader(body, f.resp.Body)
		f.err = blameDeadline(f.err, f.deadline)
	}
	if f.err != nil {
		f.discard()
		return nil
	}
	f.resp.Body = struct {
		io.Reader
		io.Closer
	}{body, f.resp.Body}
	resp, _ := f.result()
	return resp
}

// discard gives up f, which may be nil.
func (f *fallback) discard() {
	if f != nil {
		f.cancel()
		<-f.read
		f.resp.Body.Close()
	}
}
