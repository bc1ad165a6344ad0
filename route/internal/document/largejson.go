package document

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// splitLargeJSON splits a stream of JSON values between the values, and between
// the items of an oversized list or array. It only counts brackets and leaves
// the syntax to [Parse].
func (s *splitter) splitLargeJSON(r io.Reader, start Pos) error {
	c := &jsonCutter{splitter: s, pos: start}
	for in := bufio.NewReader(r); ; {
		b, err := in.ReadByte()
		switch {
		case errors.Is(err, io.EOF) && c.runs != nil:
			return &Error{c.place(len(c.held)), cutShort}
		case errors.Is(err, io.EOF):
			s.chunks = append(s.chunks, c.cut(len(c.held)))
			return nil
		case err != nil:
			return err
		}
		if err := c.take(b); err != nil {
			return err
		}
		if len(c.held)-c.part > s.limits.Bytes {
			return s.tooLarge(c.place(c.part))
		}
	}
}

// A jsonCutter holds text until it can be cut off as a chunk.
type jsonCutter struct {
	*splitter
	held []byte
	pos  Pos // of held

	inString, escaped bool
	depth             int
	itemsDepth        int // the depth inside the array of items; 0 outside it

	// Offsets into held.
	value int // where the top-level value begins
	items int // where its array of items begins
	part  int // where the value or item that the limit applies to begins

	envelope Chunk   // the value up to its items, once it is oversized
	runs     []Chunk // of those items, each an array
}

func (c *jsonCutter) take(b byte) error {
	c.held = append(c.held, b)
	switch {
	case c.escaped:
		c.escaped = false
	case c.inString:
		c.inString, c.escaped = b != '"', b == '\\'
	case b == '"':
		c.inString = true
	case b == '{', b == '[':
		c.open(b)
	case b == ',' && c.depth == c.itemsDepth && c.depth > 0:
		c.endItem(b)
	case (b == '}' || b == ']') && c.depth > 0:
		if c.depth == c.itemsDepth {
			c.endItem(b)
			c.itemsDepth = 0
		}
		if c.depth--; c.depth == 0 {
			return c.endValue()
		}
	}
	return nil
}

func (c *jsonCutter) open(b byte) {
	at := len(c.held) - 1
	if c.depth++; c.depth == 1 {
		c.value, c.part = at, at
	}
	if b != '[' || c.itemsDepth > 0 || c.runs != nil || c.depth > 2 {
		return
	}
	if c.depth == 1 || bytes.HasSuffix(bytes.TrimRight(c.held[:at], space+":"), []byte(`"items"`)) {
		c.itemsDepth, c.items, c.part = c.depth, at, at+1
	}
}

// endItem handles the comma or bracket b that ends an item.
func (c *jsonCutter) endItem(b byte) {
	oversized := c.runs == nil && len(c.held)-c.value > c.limits.Bytes
	if oversized {
		c.chunks = append(c.chunks, c.cut(c.value))
		c.envelope = c.cut(c.items - c.value)
	}
	if oversized || c.runs != nil && (b != ',' || len(c.held) >= chunkSize) {
		// The last byte serves twice: it closes this run, and stands before what follows.
		c.held[len(c.held)-1] = ']'
		c.runs = append(c.runs, c.cut(len(c.held)))
		if b == ',' {
			b = '['
		}
		c.held = append(c.held, b)
		c.pos.Column--
	}
	c.part = len(c.held)
}

func (c *jsonCutter) endValue() (err error) {
	switch {
	case c.runs == nil && len(c.held) >= chunkSize:
		c.chunks = append(c.chunks, c.cut(len(c.held)))
	case c.runs != nil && c.envelope.Text == "": // a bare array
		c.cut(len(c.held))
		c.chunks = append(c.chunks, c.runs...)
	case c.runs != nil:
		c.envelope.Text += "[" + c.cut(len(c.held)).Text
		err = c.addList(c.envelope, c.runs)
	}
	c.runs, c.part = nil, len(c.held)
	return err
}

// cut returns the held text before offset, and lets go of it.
func (c *jsonCutter) cut(offset int) Chunk {
	chunk := Chunk{Text: string(c.held[:offset]), Start: c.pos}
	c.held = c.held[:copy(c.held, c.held[offset:])]
	c.pos = c.pos.after(chunk.Text)
	return chunk
}

// place returns where the first text from offset on is.
func (c *jsonCutter) place(offset int) Pos {
	end := len(c.held) - len(bytes.TrimLeft(c.held[offset:], space))
	return c.pos.after(string(c.held[:end]))
}
