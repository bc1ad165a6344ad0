package retry

import (
	"context"
	"errors"
	"io"
	"sync"
)

// A replay lets successive attempts read one request body. Bytes pass through
// as they arrive, so a stream is never held back, and are kept on the side
// until there are too many.
//
// Only the newest reader is live. The source is read by a goroutine of its
// own, because net/http does not give up on a request while a Read of its body
// is blocked: a client that stalls would otherwise defeat every timeout.
type replay struct {
	src   io.ReadCloser
	chunk []byte // belongs to the fill in progress

	mu       sync.Mutex
	limit    int64
	kept     []byte
	size     int64         // bytes read from src; the last len(kept) are kept
	err      error         // what ended src
	filling  chan struct{} // not nil while a fill is in progress; closed after it
	live     *replayReader
	finished bool // no more readers will be opened
	closed   bool // src is closed
}

// The source is read in small chunks until it fills one. A long body then pays
// for a goroutine seldom, and a quiet stream holds little memory.
const (
	smallChunk = 16 << 10
	largeChunk = 256 << 10
)

var largeChunks = sync.Pool{New: func() any { return new([largeChunk]byte) }}

var errNoReplay = errors.New("retry: the backend refused the stream or closed the connection, and the request body cannot be sent again")

// newReplay keeps up to limit bytes of src, whose length is unknown unless positive.
func newReplay(src io.ReadCloser, length, limit int64) *replay {
	if length > limit {
		limit = 0
	}
	if length <= 0 || length > smallChunk {
		length = smallChunk
	}
	return &replay{src: src, limit: limit, chunk: make([]byte, length)}
}

// open returns a reader of the whole body, and cuts off the one before.
// A Read that is waiting for the source returns once ctx is done.
func (r *replay) open(ctx context.Context) (io.ReadCloser, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.rewindLocked() {
		return nil, errNoReplay
	}
	r.live = &replayReader{replay: r, ctx: ctx, cut: make(chan struct{})}
	return r.live, nil
}

// rewind reports whether the body can be read again. If so it cuts off the
// live reader, and the next open will succeed.
func (r *replay) rewind() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.size > r.limit {
		return false
	}
	return r.rewindLocked()
}

func (r *replay) rewindLocked() bool {
	if r.finished || r.size > int64(len(r.kept)) || r.err != nil && r.err != io.EOF { //nolint:errorlint // only a bare EOF ends a body
		return false
	}
	r.cutLive()
	return true
}

// finish says that no attempt follows. The source is closed with the live reader.
func (r *replay) finish() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.finished, r.limit = true, 0
	r.closeIfUnused()
}

func (r *replay) cutLive() {
	if r.live != nil {
		close(r.live.cut)
		r.live = nil
	}
}

func (r *replay) closeIfUnused() {
	if !r.finished || r.live != nil || r.closed {
		return
	}
	r.closed, r.kept = true, nil
	if r.filling == nil && len(r.chunk) == largeChunk {
		largeChunks.Put((*[largeChunk]byte)(r.chunk))
	}
	if r.err == nil {
		go r.src.Close() // closing an unfinished body may wait for the client
	} else {
		r.src.Close()
	}
}

// startFill asks for more of the source. The live reader has read all there is.
func (r *replay) startFill() <-chan struct{} {
	if r.filling == nil {
		if r.size > r.limit {
			r.kept = nil
		}
		r.filling = make(chan struct{})
		go r.fill()
	}
	return r.filling
}

func (r *replay) fill() {
	n, err := r.src.Read(r.chunk)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.size += int64(n); r.size > r.limit && len(r.kept) == 0 {
		r.kept = r.chunk[:n] // dropped before the next fill
	} else {
		r.kept = append(r.kept, r.chunk[:n]...)
	}
	if n == smallChunk && len(r.chunk) == smallChunk && err == nil {
		r.chunk = largeChunks.Get().(*[largeChunk]byte)[:]
	}
	r.err = err
	close(r.filling)
	r.filling = nil
}

// A replayReader is one attempt's view of the body.
type replayReader struct {
	replay *replay
	ctx    context.Context
	cut    chan struct{} // closed when the reader stops being live
	offset int64
}

func (rr *replayReader) Read(p []byte) (int, error) {
	for {
		n, filled, err := rr.readKept(p)
		if filled == nil {
			return n, err
		}
		select {
		case <-filled:
		case <-rr.cut:
		case <-rr.ctx.Done():
			return 0, context.Cause(rr.ctx)
		}
	}
}

// readKept reads what has already arrived, or returns a channel to wait on.
func (rr *replayReader) readKept(p []byte) (n int, filled <-chan struct{}, err error) {
	r := rr.replay
	r.mu.Lock()
	defer r.mu.Unlock()
	unread := int(r.size - rr.offset)
	switch {
	case unread == 0 && r.err != nil:
		return 0, nil, r.err
	case r.live != rr:
		return 0, nil, io.ErrClosedPipe
	case unread == 0:
		return 0, r.startFill(), nil
	}
	n = copy(p, r.kept[len(r.kept)-unread:])
	rr.offset += int64(n)
	if n == unread {
		err = r.err // lets HTTP/2 end the stream with its last data
	}
	return n, nil, err
}

func (rr *replayReader) Close() error {
	r := rr.replay
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.live == rr {
		r.cutLive()
		r.closeIfUnused()
	}
	return nil
}
