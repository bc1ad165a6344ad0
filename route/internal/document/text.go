package document

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

// plainText returns r as UTF-8 with \n for every line end.
func plainText(r io.Reader) (io.Reader, error) {
	in := bufio.NewReader(r)
	head, err := in.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	r = in
	// Without a byte order mark, the zero half of an ASCII character tells.
	switch {
	case len(head) < 2:
	case string(head) == "\xFF\xFE", head[0] != 0 && head[1] == 0:
		r = &utf16Reader{in: in, order: binary.LittleEndian}
	case string(head) == "\xFE\xFF", head[0] == 0 && head[1] != 0:
		r = &utf16Reader{in: in, order: binary.BigEndian}
	}
	return &newlineReader{in: r}, nil
}

// A utf16Reader turns UTF-16 into UTF-8. What is not UTF-16 stays invalid.
type utf16Reader struct {
	in    *bufio.Reader
	order binary.ByteOrder
	out   bytes.Buffer
	err   error
}

func (u *utf16Reader) Read(p []byte) (int, error) {
	for u.out.Len() < len(p) && u.err == nil {
		u.decodeRune()
	}
	if u.out.Len() == 0 {
		return 0, u.err
	}
	return u.out.Read(p)
}

func (u *utf16Reader) decodeRune() {
	next, err := u.in.Peek(4)
	if len(next) == 0 || err != nil && !errors.Is(err, io.EOF) {
		u.err = err
		return
	}
	r, size := rune(-1), min(len(next), 2)
	if size == 2 {
		r = rune(u.order.Uint16(next))
	}
	if utf16.IsSurrogate(r) && len(next) == 4 {
		if pair := utf16.DecodeRune(r, rune(u.order.Uint16(next[2:]))); pair != utf8.RuneError {
			r, size = pair, 4
		}
	}
	if utf8.ValidRune(r) {
		u.out.WriteRune(r)
	} else {
		u.out.WriteByte(0xFF)
	}
	_, u.err = u.in.Discard(size)
}

// A newlineReader turns \r\n and \r into \n.
type newlineReader struct {
	in      io.Reader
	afterCR bool
}

func (r *newlineReader) Read(p []byte) (int, error) {
	n, err := r.in.Read(p)
	if !r.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	out := p[:0]
	for _, b := range p[:n] {
		if b == '\r' {
			out = append(out, '\n')
		} else if b != '\n' || !r.afterCR {
			out = append(out, b)
		}
		r.afterCR = b == '\r'
	}
	return len(out), err
}
