package main

import "iter"

// A header holds a message's header lines as a match.Header. It is a copy,
// because fasthttp reuses its buffers while the library takes strings. All
// lines share one allocation.
type header struct {
	text    string
	lines   []line
	scratch []byte
}

// A line has its name in text[start:split], and its value in text[split:end].
type line struct{ start, split, end int }

// fill replaces the lines. fasthttp has made their names canonical.
func (h *header) fill(lines iter.Seq2[[]byte, []byte]) {
	h.lines, h.scratch = h.lines[:0], h.scratch[:0]
	for name, value := range lines {
		start := len(h.scratch)
		h.scratch = append(append(h.scratch, name...), value...)
		h.lines = append(h.lines, line{start, start + len(name), len(h.scratch)})
	}
	h.text = string(h.scratch)
}

func (h *header) Line(name string, i int) (string, bool) {
	for _, l := range h.lines {
		if h.text[l.start:l.split] != name {
			continue
		}
		if i == 0 {
			return h.text[l.split:l.end], true
		}
		i--
	}
	return "", false
}

func (h *header) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, l := range h.lines {
			if !yield(h.text[l.start:l.split], h.text[l.split:l.end]) {
				return
			}
		}
	}
}
