package lines

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// Max is the longest line, in bytes.
const Max = 64 << 20

// ErrTooLong reports a line over [Max].
var ErrTooLong = fmt.Errorf("the line is longer than %d MiB", Max>>20)

// A Reader reads lines of bounded length. Unlike a [bufio.Scanner], it can go
// on after one that is too long.
type Reader struct {
	in       *bufio.Reader
	skipping bool // within a line that was too long
}

// NewReader returns a Reader of r.
func NewReader(r io.Reader) *Reader { return &Reader{in: bufio.NewReaderSize(r, 64<<10)} }

// Next returns the next line that is not blank, without the space around it or
// the byte order mark that Windows tools put before it. It returns [ErrTooLong] as soon
// as it knows, and drops the rest of that line.
func (r *Reader) Next() ([]byte, error) {
	for {
		line, err := r.read()
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 {
			return line, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func (r *Reader) read() ([]byte, error) {
	var chunks [][]byte // joined once, as growing one slice would take twice the memory
	for size := 0; ; {
		chunk, err := r.in.ReadSlice('\n')
		more := errors.Is(err, bufio.ErrBufferFull)
		if !r.skipping {
			if size += len(bytes.TrimSuffix(chunk, []byte("\n"))); size > Max {
				r.skipping = more
				return nil, ErrTooLong
			}
			chunks = append(chunks, bytes.Clone(chunk))
		}
		if !more {
			r.skipping = false
			return bytes.Join(chunks, nil), err
		}
	}
}
