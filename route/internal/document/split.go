package document

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"
)

// A Chunk is a piece of a file that can be parsed on its own: whole documents,
// or some items of a list that is too large to parse at once.
type Chunk struct {
	Text  string
	Start Pos

	// List is the list without its items, if Text is a sequence of some of them.
	List *Node
}

// chunkSize is how much text is worth handing to another goroutine. A chunk runs
// a little over, and past 32 KiB the allocator would round it up to 40.
const chunkSize = 30 << 10

// from returns the part of c that starts at offset.
func (c Chunk) from(offset int) Chunk {
	return Chunk{c.Text[offset:], c.Start.after(c.Text[:offset]), c.List}
}

// Documents returns the documents of c, without the markers between them.
func (c Chunk) Documents() iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		rest, size := c, 0
		for line := range strings.Lines(c.Text) {
			if isMarker(line) {
				if !yield(Chunk{rest.Text[:size], rest.Start, c.List}) {
					return
				}
				rest, size = rest.from(size+markerSize), -markerSize
			}
			size += len(line)
		}
		yield(rest)
	}
}

const markerSize = len("---")

// isMarker reports whether a line starts or ends a document. YAML allows such a
// line nowhere else, so finding documents takes no parsing.
func isMarker[T string | []byte](line T) bool {
	if len(line) < markerSize || string(line[:markerSize]) != "---" && string(line[:markerSize]) != "..." {
		return false
	}
	return len(line) == markerSize || strings.IndexByte(space, line[markerSize]) >= 0
}

// Split reads r and cuts it into chunks. It stops with an [*Error] at a document
// that is larger than the limit, unless that is a list or a JSON stream whose
// items are not. The chunks before an error are returned with it.
func Split(r io.Reader, limits Limits) ([]Chunk, error) {
	text, err := plainText(r)
	if err != nil {
		return nil, err
	}
	in := &documentReader{in: bufio.NewReader(text), line: 1}
	s := &splitter{limits: limits}
	var batch bytes.Buffer
	start := Pos{1, 1}
	flush := func() {
		s.chunks = append(s.chunks, Chunk{Text: batch.String(), Start: start})
		batch.Reset()
		start = Pos{in.line, 1}
	}
	limited := &io.LimitedReader{R: in}
	for in.next() {
		limited.N = int64(limits.Bytes) + 1
		before, docStart := batch.Len(), Pos{in.line, 1}
		if _, err := batch.ReadFrom(limited); err != nil {
			return s.chunks, err
		}
		if batch.Len()-before > limits.Bytes {
			head := Chunk{Text: string(batch.Bytes()[before:]), Start: docStart}
			batch.Truncate(before)
			flush()
			if err := s.splitLarge(head, in); err != nil {
				return s.chunks, err
			}
			start = Pos{in.line, 1}
		} else if batch.Len() >= chunkSize {
			flush()
		}
	}
	flush()
	return s.chunks, nil
}

// A documentReader reads one document at a time, with its opening marker.
type documentReader struct {
	in      *bufio.Reader
	line    int32  // the number of the line that is read next
	pending []byte // the unread part of the current line
	midLine bool
	started bool
	err     error
}

// next moves on to the next document and reports whether there may be one.
func (d *documentReader) next() bool {
	d.started = false
	return d.err == nil
}

func (d *documentReader) Read(p []byte) (int, error) {
	if len(d.pending) == 0 {
		atMarker := d.err == nil && !d.midLine && d.atMarker()
		if d.err != nil {
			return 0, d.err
		}
		if atMarker && d.started {
			return 0, io.EOF
		}
		d.started = true
		d.pending, d.err = d.in.ReadSlice('\n')
		if d.midLine = errors.Is(d.err, bufio.ErrBufferFull); d.midLine {
			d.err = nil
		} else {
			d.line++
		}
	}
	n := copy(p, d.pending)
	d.pending = d.pending[n:]
	return n, nil
}

// atMarker reports whether the next line is a marker. It drops a byte order mark
// first: files that were joined have one on a later line too.
func (d *documentReader) atMarker() bool {
	const bom = "\uFEFF"
	head, err := d.in.Peek(len(bom) + markerSize + 1)
	if err != nil && !errors.Is(err, io.EOF) {
		d.err = err
	}
	if rest, ok := bytes.CutPrefix(head, []byte(bom)); ok {
		_, _ = d.in.Discard(len(bom)) // it is buffered
		head = rest
	}
	return isMarker(head)
}
