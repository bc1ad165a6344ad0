package safe

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Line returns s with Go escapes for all that is not a visible character or a
// space: controls, line ends, marks that reorder text, and invalid UTF-8.
func Line(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		char := s[:size]
		if !unicode.IsGraphic(r) || r == utf8.RuneError && size == 1 {
			char = strings.Trim(strconv.Quote(char), `"`)
		}
		b.WriteString(char)
		s = s[size:]
	}
	return b.String()
}

// CI runners take commands from a job's log. GitHub's start a line with "::", or stand
// anywhere in it after "##[". Azure's stand after "##vso[".
var (
	leadingColons = regexp.MustCompile(`^([\s\pZ]*)::`)
	escapeHashes  = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)
	escapeInJSON  = strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`)
)

// NoCommand returns a whole line with a backslash in whatever a CI runner would take
// for a command.
func NoCommand(line string) string {
	return leadingColons.ReplaceAllString(escapeHashes.Replace(line), `$1\::`)
}

// Lines is like [Line], but keeps newlines.
func Lines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}

// A Writer passes what it is given through [Lines] and [NoCommand].
type Writer struct{ W io.Writer }

func (w Writer) Write(b []byte) (int, error) {
	for line := range strings.Lines(Lines(string(b))) {
		if _, err := io.WriteString(w.W, NoCommand(line)); err != nil {
			return 0, err
		}
	}
	return len(b), nil
}

// JSON returns encoded JSON with the same meaning, in which the invisible
// characters that encoding/json lets through are escaped too, and so are CI commands.
func JSON(data []byte) []byte {
	out := make([]byte, 0, len(data))
	for _, r := range escapeInJSON.Replace(string(data)) {
		if r < unicode.MaxASCII || unicode.IsGraphic(r) {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}
