package document

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"strings"
)

// A dump of a cluster is one List, which is easily larger than any document
// should be. So the limit applies to each of its items, and to the rest of it.

// A splitter collects the chunks of one file.
type splitter struct {
	limits Limits
	chunks []Chunk
}

func (s *splitter) tooLarge(at Pos) *Error {
	return &Error{at, "this document is larger than the limit of " + ByteCount(s.limits.Bytes)}
}

// splitLarge splits an oversized document, of which head has been read.
func (s *splitter) splitLarge(head Chunk, rest io.Reader) error {
	start := head.Start
	if isMarker(head.Text) {
		head = head.from(markerSize)
	}
	if content := head.skipComments(); startsFlow(content.Text) {
		return s.splitLargeJSON(io.MultiReader(strings.NewReader(content.Text), rest), content.Start)
	}
	lines := bufio.NewScanner(io.MultiReader(strings.NewReader(head.Text), rest))
	lines.Buffer(nil, s.limits.Bytes+1)
	err := s.splitLargeYAML(lines, start)
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return s.tooLarge(start)
	} else if lines.Err() != nil {
		return lines.Err()
	}
	return err
}

// addList adds the runs of items that were cut out of envelope, if it is a list.
func (s *splitter) addList(envelope Chunk, runs []Chunk) error {
	roots, err := Parse(envelope, s.limits)
	if err != nil || len(roots) != 1 || len(runs) == 0 {
		return s.tooLarge(envelope.Start)
	}
	list := roots[0]
	if !strings.HasSuffix(list.Str("kind"), "List") || len(list.List("items")) > 0 {
		return s.tooLarge(envelope.Start)
	}
	for _, entry := range list.Items {
		if entry.Repeated {
			return &Error{envelope.Start, `this document repeats a key; is a "---" between two lists missing?`}
		}
	}
	for _, run := range runs {
		run.List = list
		s.chunks = append(s.chunks, run)
	}
	return nil
}

var itemsKey = regexp.MustCompile(`^items:(\s+#.*|\s*)$`)

// splitLargeYAML cuts the block sequence under the key "items" out of a document.
func (s *splitter) splitLargeYAML(lines *bufio.Scanner, start Pos) error {
	var envelope []byte
	var items *itemCutter
	for at := start; lines.Scan(); at.Line++ {
		line := lines.Bytes()
		if items != nil && items.take(line, at) {
			if items.itemSize > s.limits.Bytes {
				return s.tooLarge(items.itemStart)
			}
			continue
		}
		if items == nil && itemsKey.Match(line) {
			items = &itemCutter{indent: -1, runStart: Pos{at.Line + 1, 1}, itemStart: at}
		}
		if envelope = append(append(envelope, line...), '\n'); len(envelope) > s.limits.Bytes {
			return s.tooLarge(start)
		}
	}
	if items == nil {
		return s.tooLarge(start)
	}
	items.cut(Pos{})
	return s.addList(Chunk{Text: string(envelope), Start: start}, items.runs)
}

// An itemCutter collects the lines of a block sequence into runs of whole items.
type itemCutter struct {
	indent    int // of the dashes
	ended     bool
	runs      []Chunk
	run       []byte
	runStart  Pos
	itemStart Pos
	itemSize  int
}

// take adds a line, unless the sequence ended before it.
func (c *itemCutter) take(line []byte, at Pos) bool {
	indent := 0
	for indent < len(line) && line[indent] == ' ' {
		indent++
	}
	content := line[indent:]
	dash := len(content) > 0 && content[0] == '-' && (len(content) == 1 || content[1] == ' ')
	switch {
	case c.ended:
		return false
	case dash && (c.indent < 0 || c.indent == indent):
		if len(c.run) >= chunkSize && c.indent >= 0 {
			c.cut(at)
		}
		c.indent, c.itemStart, c.itemSize = indent, at, 0
	case indent == 0 && len(content) > 0 && content[0] != '#':
		c.ended = true
		return false
	}
	c.run = append(append(c.run, line...), '\n')
	c.itemSize += len(line) + 1
	return true
}

func (c *itemCutter) cut(next Pos) {
	if c.indent >= 0 {
		c.runs = append(c.runs, Chunk{Text: string(c.run), Start: c.runStart})
	}
	c.run, c.runStart = c.run[:0], next
}
