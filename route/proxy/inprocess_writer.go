package proxy

// This file turns what a handler writes into an http.Response. It keeps to the
// habits of net/http's server, on which handlers rely: a short body gets a
// Content-Length, a missing Content-Type is guessed, and a write past the
// declared length fails.

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"strconv"
	"strings"
)

// heldBytes is how much of a body is held back, in the hope that it is all.
const heldBytes = 4 << 10

// A handlerWriter is the ResponseWriter of an in-process backend. The handler's
// goroutine owns it, except for await.
type handlerWriter struct {
	ctx       context.Context
	cancel    context.CancelCauseFunc
	request   *http.Request
	responses chan *http.Response // any 1xx, and then the final one

	header   http.Header
	response *http.Response // nil until the status is known
	held     []byte
	written  int64
	trailer  http.Header    // filled in before the pipe ends
	pipe     *io.PipeWriter // nil until the response has begun to stream
	hijacked bool
}

func newHandlerWriter(ctx context.Context, out *http.Request, cancel context.CancelCauseFunc) *handlerWriter {
	return &handlerWriter{ctx: ctx, cancel: cancel, request: out, responses: make(chan *http.Response), header: http.Header{}}
}

// await returns the final response, as soon as its header is known.
func (w *handlerWriter) await() (*http.Response, error) {
	for {
		select {
		case <-w.ctx.Done():
			return nil, context.Cause(w.ctx)
		case resp := <-w.responses:
			if !isInterim(resp.StatusCode) {
				return resp, nil
			}
			if trace := httptrace.ContextClientTrace(w.ctx); trace != nil && trace.Got1xxResponse != nil {
				_ = trace.Got1xxResponse(resp.StatusCode, textproto.MIMEHeader(resp.Header))
			}
		}
	}
}

func isInterim(status int) bool {
	return status < http.StatusOK && status != http.StatusSwitchingProtocols
}

// deliver hands a response to await, unless that has given up.
func (w *handlerWriter) deliver(resp *http.Response) {
	select {
	case w.responses <- resp:
	case <-w.ctx.Done():
		resp.Body.Close()
	}
}

func (w *handlerWriter) Header() http.Header { return w.header }

func (w *handlerWriter) WriteHeader(status int) {
	if w.response != nil || w.hijacked {
		return
	}
	if status < 100 || status > 999 {
		panic(fmt.Sprintf("invalid WriteHeader code %d", status))
	}
	resp := &http.Response{StatusCode: status, Header: w.header.Clone(), Body: http.NoBody, ContentLength: -1, Request: w.request}
	if isInterim(status) {
		w.deliver(resp)
		return
	}
	if length, err := strconv.ParseInt(resp.Header.Get("Content-Length"), 10, 64); err == nil && length >= 0 {
		resp.ContentLength = length
	}
	resp.Trailer = http.Header{}
	for _, line := range resp.Header["Trailer"] {
		for name := range strings.SplitSeq(line, ",") {
			resp.Trailer[http.CanonicalHeaderKey(strings.TrimSpace(name))] = nil
		}
	}
	maps.DeleteFunc(resp.Header, func(name string, _ []string) bool { return strings.HasPrefix(name, http.TrailerPrefix) })
	w.response, w.trailer = resp, maps.Clone(resp.Trailer)
}

func (w *handlerWriter) allowsBody() bool {
	status := w.response.StatusCode
	return status >= http.StatusOK && status != http.StatusNoContent && status != http.StatusNotModified
}

func (w *handlerWriter) Write(p []byte) (int, error) {
	switch w.WriteHeader(http.StatusOK); {
	case w.hijacked:
		return 0, http.ErrHijacked
	case !w.allowsBody():
		return 0, http.ErrBodyNotAllowed
	case w.response.ContentLength >= 0 && w.written+int64(len(p)) > w.response.ContentLength:
		return 0, http.ErrContentLength
	}
	w.written += int64(len(p))
	taken := 0
	if w.pipe == nil {
		taken = min(len(p), heldBytes-len(w.held))
		if w.held = append(w.held, p[:taken]...); taken == len(p) {
			return taken, nil
		}
		w.stream()
	}
	if w.request.Method == http.MethodHead || len(p) == 0 {
		return len(p), nil
	}
	n, err := w.pipe.Write(p[taken:])
	return taken + n, err
}

// Flush implements [http.Flusher]. Once a response streams, nothing is held back.
func (w *handlerWriter) Flush() {
	if w.WriteHeader(http.StatusOK); w.pipe == nil && !w.hijacked && w.response.StatusCode != http.StatusSwitchingProtocols {
		w.stream()
	}
}

// EnableFullDuplex is for [http.ResponseController]. A handler may always read
// while it writes.
func (w *handlerWriter) EnableFullDuplex() error { return nil }

// stream sends the header, with a body that goes on through the pipe.
func (w *handlerWriter) stream() {
	var rest *io.PipeReader
	rest, w.pipe = io.Pipe()
	pipe := w.pipe
	context.AfterFunc(w.ctx, func() { pipe.CloseWithError(context.Cause(w.ctx)) })
	w.respond(rest)
}

// respond delivers the response, whose body is what was held and then rest.
func (w *handlerWriter) respond(rest io.Reader) {
	resp := w.response
	if _, set := resp.Header["Content-Type"]; !set && len(w.held) > 0 && resp.Header.Get("Content-Encoding") == "" {
		resp.Header.Set("Content-Type", http.DetectContentType(w.held))
	}
	if w.request.Method == http.MethodHead {
		w.held = nil
		clear(resp.Trailer)
	}
	resp.Body = &handlerBody{io.MultiReader(bytes.NewReader(w.held), rest), w}
	w.deliver(resp)
}

// finish ends the response of a handler that has returned.
func (w *handlerWriter) finish() {
	if w.hijacked {
		return
	}
	w.WriteHeader(http.StatusOK)
	for name, lines := range w.header {
		late, prefixed := strings.CutPrefix(name, http.TrailerPrefix)
		if _, announced := w.trailer[name]; announced || prefixed {
			w.trailer[http.CanonicalHeaderKey(late)] = lines
		}
	}
	resp, head := w.response, w.request.Method == http.MethodHead
	switch {
	case w.allowsBody() && !head && w.written < resp.ContentLength:
		w.cancel(io.ErrUnexpectedEOF)
	case w.pipe != nil:
		w.pipe.Close()
	default:
		if resp.ContentLength < 0 && w.allowsBody() && len(w.trailer) == 0 && (!head || w.written > 0) {
			resp.ContentLength = w.written
			resp.Header.Set("Content-Length", strconv.FormatInt(w.written, 10))
		}
		w.respond(http.NoBody)
	}
}

// Hijack implements [http.Hijacker], for a request to upgrade. The handler gets one
// end of a pipe, and the other becomes the body of its 101 response.
func (w *handlerWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	switched := w.response != nil && w.response.StatusCode == http.StatusSwitchingProtocols
	if w.hijacked || w.request.Header["Upgrade"] == nil || w.response != nil && !switched {
		return nil, nil, fmt.Errorf("proxy: only a request to upgrade can be hijacked, before any other response: %w", errors.ErrUnsupported)
	}
	w.hijacked = true
	ours, theirs := net.Pipe()
	context.AfterFunc(w.ctx, func() { ours.Close() })
	if switched {
		w.response.Body = hijackedBody{ours, ours, w.cancel}
		w.deliver(w.response)
	} else {
		go w.readResponse(ours)
	}
	return theirs, bufio.NewReadWriter(bufio.NewReader(theirs), bufio.NewWriter(theirs)), nil
}

// readResponse delivers the response that a handler writes by hand.
func (w *handlerWriter) readResponse(conn net.Conn) {
	reader := bufio.NewReader(conn)
	resp, err := http.ReadResponse(reader, w.request)
	if err != nil {
		w.cancel(err)
		return
	}
	body := hijackedBody{resp.Body, conn, w.cancel}
	if resp.StatusCode == http.StatusSwitchingProtocols {
		body.Reader = reader
	}
	resp.Body = body
	w.deliver(resp)
}

// A handlerBody is a handler's response on its way to the proxy. To close it
// cancels the handler.
type handlerBody struct {
	io.Reader
	w *handlerWriter
}

func (b *handlerBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	switch {
	case errors.Is(err, io.EOF):
		if b.w.request.Method != http.MethodHead {
			maps.Copy(b.w.response.Trailer, b.w.trailer)
		}
	case err != nil && b.w.ctx.Err() != nil:
		err = context.Cause(b.w.ctx)
	}
	return n, err
}

func (b *handlerBody) Close() error {
	b.w.cancel(nil)
	return nil
}

// A hijackedBody is the proxy's end of a hijacked connection.
type hijackedBody struct {
	io.Reader
	conn   net.Conn
	cancel context.CancelCauseFunc
}

func (b hijackedBody) Write(p []byte) (int, error) { return b.conn.Write(p) }

func (b hijackedBody) Close() error {
	b.cancel(nil)
	return b.conn.Close()
}
