package term

import (
	"bufio"
	"errors"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestPrinter(t *testing.T) {
	for colour, want := range map[bool]string{
		false: `bad: a\x1b[2J\nb` + "\n- é     1\n- \\x9b  22\n",
		true:  "\x1b[31mbad\x1b[0m: a\\x1b[2J\\nb\n- \x1b[1mé\x1b[0m     1\n- \\x9b  22\n",
	} {
		var b strings.Builder
		p := &Printer{w: bufio.NewWriter(&b), colour: colour}
		p.Linef("%s: %s", Red.Of("bad"), errors.New("a\x1b[2J\nb"))
		p.Table("- ", []Row{{Bold.Of("é"), "", 1}, {"\x9b", "", 22}})
		if err := p.Flush(); err != nil || b.String() != want {
			t.Errorf("with colour %v: got %q, %v; want %q", colour, b.String(), err, want)
		}
	}
}

func TestBreakPartsParagraphsOnly(t *testing.T) {
	var b strings.Builder
	p := NewPrinter(&b)
	for _, line := range []string{"one", "two"} {
		p.Break()
		p.Break()
		p.Linef("%s", line)
	}
	p.Break()
	if err := p.Flush(); err != nil || b.String() != "one\n\ntwo\n" {
		t.Errorf("got %q, %v", b.String(), err)
	}
}

func TestColourOnlyOnATerminal(t *testing.T) {
	device, err := os.Open(os.DevNull) // a character device, as a terminal is
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close()
	file, err := os.Create(t.TempDir() + "/out")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for _, tt := range []struct {
		w             *os.File
		term, noColor string
		want          bool
	}{
		{device, "xterm", "", true},
		{device, "xterm", "1", false},
		{device, "dumb", "", false},
		{file, "xterm", "", false},
	} {
		t.Setenv("TERM", tt.term)
		t.Setenv("NO_COLOR", tt.noColor)
		if got := NewPrinter(tt.w).colour; got != tt.want {
			t.Errorf("%s with TERM=%s NO_COLOR=%s: colour is %v", tt.w.Name(), tt.term, tt.noColor, got)
		}
	}
}

func TestProgress(t *testing.T) {
	for work, want := range map[time.Duration]string{
		499 * time.Millisecond: "",
		650 * time.Millisecond: "\r\x1b[Kbusy\\a (0.5s)\r\x1b[Kbusy\\a (0.6s)\r\x1b[K",
	} {
		synctest.Test(t, func(t *testing.T) {
			var b strings.Builder
			stop := showProgress(&b, func() string { return "busy\a" })
			time.Sleep(work)
			stop()
			if b.String() != want {
				t.Errorf("after %v: got %q, want %q", work, b.String(), want)
			}
		})
	}
}
