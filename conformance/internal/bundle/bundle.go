package bundle

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"
)

// maxBytes is the loader's default limit on input.
const maxBytes = 256 << 20

// A Bundle is a stream of YAML documents. The zero value is empty.
type Bundle struct {
	text  strings.Builder
	lines int
	parts []part
	seen  finder
}

// A part is a run of lines from one file.
type part struct {
	first int // line in the bundle
	file  string
	lines []int // in the file, for each line of the part; nil if they are the same
}

// String returns the text.
func (b *Bundle) String() string { return b.text.String() }

// Add appends documents. Line i of text, counting from 0, is line lines[i] of
// file; with nil lines, text is the whole file.
func (b *Bundle) Add(file string, text []byte, lines []int) {
	if b.lines > 0 {
		b.text.WriteString("---\n")
		b.lines++
	}
	b.parts = append(b.parts, part{b.lines + 1, file, lines})
	b.text.Write(text)
	b.lines += bytes.Count(text, []byte("\n"))
	if !bytes.HasSuffix(text, []byte("\n")) {
		b.text.WriteByte('\n')
		b.lines++
	}
}

// Locate returns where a line of the bundle came from.
func (b *Bundle) Locate(line int) (file string, fileLine int, ok bool) {
	for _, p := range slices.Backward(b.parts) {
		switch i := line - p.first; {
		case i < 0 || line > b.lines:
		case len(p.lines) == 0:
			return p.file, i + 1, true
		default:
			return p.file, p.lines[min(i, len(p.lines)-1)], true
		}
	}
	return "", 0, false
}

// Holds reports whether any text came from file.
func (b *Bundle) Holds(file string) bool {
	return slices.ContainsFunc(b.parts, func(p part) bool { return p.file == file })
}

// AddPath appends a file, or the manifests under a folder.
func (b *Bundle) AddPath(path string) error {
	files, err := b.seen.find(path, isManifest)
	for _, file := range files {
		data, err := ReadFile(file, maxBytes-b.text.Len())
		if err != nil {
			return err
		}
		b.addFile(file, toUTF8(data))
	}
	return err
}

func isManifest(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))) && !isTest(name)
}

// addFile makes each value of a JSON stream a document, since a stream is not YAML.
func (b *Bundle) addFile(file string, data []byte) {
	ends := jsonValues(data)
	if len(ends) < 2 {
		b.Add(file, data, nil)
		return
	}
	start, line := 0, 1
	for _, end := range ends {
		lines := []int{line}
		for range bytes.Count(data[start:end], []byte("\n")) {
			line++
			lines = append(lines, line)
		}
		b.Add(file, data[start:end], lines)
		start = end
	}
}

// jsonValues returns where each value ends, or nil if data is not all JSON.
func jsonValues(data []byte) (ends []int) {
	for dec := json.NewDecoder(bytes.NewReader(data)); ; {
		if err := dec.Decode(new(json.RawMessage)); errors.Is(err, io.EOF) {
			return ends
		} else if err != nil {
			return nil
		}
		ends = append(ends, int(dec.InputOffset()))
	}
}

// toUTF8 decodes by the byte order mark, which means nothing in the middle of a stream.
func toUTF8(data []byte) []byte {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if len(data) >= 2 && len(data)%2 == 0 && order.Uint16(data) == 0xFEFF {
			units := make([]uint16, len(data)/2-1)
			for i := range units {
				units[i] = order.Uint16(data[2+2*i:])
			}
			return []byte(string(utf16.Decode(units)))
		}
	}
	return bytes.TrimPrefix(data, []byte("\uFEFF"))
}
