package term

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/routekit/routekit/conformance/internal/safe"
)

// IsTerminal reports whether a reader or writer is a terminal that can do more than print lines.
func IsTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return false
	}
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// A Style is a way to set text off.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
)

// Text is a string and its style.
type Text struct {
	style Style
	text  string
}

// Of returns the text of v, as by [fmt.Sprint], in style s.
func (s Style) Of(v any) Text { return Text{s, safe.Line(fmt.Sprint(v))} }

// A Printer buffers lines. It escapes all that it is given but formats.
type Printer struct {
	w      *bufio.Writer
	colour bool

	started, broken bool // a line was printed; a blank one is due
}

// NewPrinter returns a Printer that uses colour if w is a terminal and
// NO_COLOR is not set.
func NewPrinter(w io.Writer) *Printer {
	return &Printer{w: bufio.NewWriter(w), colour: IsTerminal(w) && os.Getenv("NO_COLOR") == ""}
}

// Write writes b as it is.
func (p *Printer) Write(b []byte) (int, error) { return p.w.Write(b) }

// Flush writes what is buffered, and returns the first error of any write.
func (p *Printer) Flush() error { return p.w.Flush() }

// Linef prints a line. The verb for every argument is %s.
func (p *Printer) Linef(format string, args ...any) {
	texts := make([]any, len(args))
	for i, arg := range args {
		texts[i] = p.render(toText(arg))
	}
	p.line(fmt.Sprintf(format, texts...))
}

// Break ends a paragraph: if lines come before and after, a blank one parts them.
func (p *Printer) Break() { p.broken = p.started }

func (p *Printer) line(s string) {
	if p.broken {
		fmt.Fprintln(p.w)
	}
	fmt.Fprintln(p.w, safe.NoCommand(s))
	p.started, p.broken = true, false
}

// Indent prints each line of s after a prefix.
func (p *Printer) Indent(prefix, s string) {
	for line := range strings.SplitSeq(s, "\n") {
		p.Linef("%s%s", prefix, line)
	}
}

// A Row is the cells of one line of a table.
type Row []any

// maxColumn keeps one long cell from pushing all the others off the screen.
const maxColumn = 60

// Table prints rows in columns, after a prefix.
func (p *Printer) Table(prefix string, rows []Row) {
	widths := map[int]int{}
	for _, row := range rows {
		for i := range len(row) - 1 {
			if w := toText(row[i]).width(); w <= maxColumn {
				widths[i] = max(widths[i], w)
			}
		}
	}
	for _, row := range rows {
		line := prefix
		for i, cell := range row {
			text := toText(cell)
			line += p.render(text)
			if widths[i]+text.width() > 0 {
				line += strings.Repeat(" ", max(widths[i]-text.width(), 0)+2)
			}
		}
		p.line(strings.TrimRight(line, " "))
	}
}

func toText(v any) Text {
	if text, ok := v.(Text); ok {
		return text
	}
	return Plain.Of(v)
}

func (t Text) width() int { return utf8.RuneCountInString(t.text) }

func (p *Printer) render(t Text) string {
	if !p.colour || t.style == Plain || t.text == "" {
		return t.text
	}
	return "\x1b[" + string(t.style) + "m" + t.text + "\x1b[0m"
}
