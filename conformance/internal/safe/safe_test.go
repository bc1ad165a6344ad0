package safe

import (
	"encoding/json"
	"testing"
)

func TestLine(t *testing.T) {
	for in, want := range map[string]string{
		`plain "é" \ 日本`:       `plain "é" \ 日本`,
		"a\x1b[2Jb\r\n\t\x00":  `a\x1b[2Jb\r\n\t\x00`,
		"\x7f\u009b\u202e\xff": `\x7f\u009b\u202e\xff`,
	} {
		if got := Line(in); got != want {
			t.Errorf("Line(%q) = %q, want %q", in, got, want)
		}
	}
	if got, want := Lines("a\r\nb"), "a\\r\nb"; got != want {
		t.Errorf("Lines: got %q, want %q", got, want)
	}
}

func TestJSON(t *testing.T) {
	const value = "é\x1b\x7f\u009b\u202e\U000E0001"
	data, _ := json.Marshal(value)
	data = JSON(data)
	if want := `"é\u001b\u007f\u009b\u202e\udb40\udc01"`; string(data) != want {
		t.Errorf("got %s, want %s", data, want)
	}
	var back string
	if err := json.Unmarshal(data, &back); err != nil || back != value {
		t.Errorf("read back %q, %v", back, err)
	}
}

func TestNoCommand(t *testing.T) {
	for in, want := range map[string]string{
		"  ::error::x": `  \::error::x`, "a ##[error]x ##vso[task.complete]": `a ##\[error]x ##vso\[task.complete]`, "from ::1": "from ::1",
	} {
		if got := NoCommand(in); got != want || NoCommand(got) != want {
			t.Errorf("NoCommand(%q) = %q, want %q", in, got, want)
		}
	}
	if got, want := string(JSON([]byte(`"##[x"`))), `"##\u005bx"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
